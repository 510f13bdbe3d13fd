"""`coevo import network`."""

import gzip
import math

import h5py
import networkx as nx
import numpy as np
import pytest

from importing import Importer, save

PLAIN = "ann,bob\nbob,José\nJosé,ann\nbob,ann\n"
GRAPH = {
    "user": ["ann", "bob", "José"],
    "remote": [0] * 3,
    "ties": [[0, 1], [1, 0], [1, 2], [2, 0]],
}
HEADED = "follower,followee\n" + PLAIN


@pytest.fixture
def network(tmp_path, capsys):
    return Importer("network", tmp_path, capsys)


def named_ties(graph):
    return {(graph["user"][first], graph["user"][second]) for first, second in graph["ties"]}


def each_row(pattern):
    rows = (row.split(",") for row in PLAIN.split())
    return "".join(pattern.format(*row, n=number) + "\n" for number, row in enumerate(rows))


SAME = {
    "plain": PLAIN,
    "header": HEADED,
    "other row order": "".join(reversed(PLAIN.splitlines(keepends=True))),
    "tabs": HEADED.replace(",", "\t"),
    "semicolons": HEADED.replace(",", ";"),
    "aligned by spaces and tabs": each_row("  {}   {} "),
    "quotes": each_row('"{}", "{}"'),
    "stray spaces": each_row(" {} , {} "),
    "empty rows": "\n" + PLAIN.replace("\n", "\n\n  \n,\n"),
    "empty columns": each_row(",{},{},,"),
    "Windows": "\ufeff" + HEADED.replace("\n", "\r\n"),
    "old Mac": PLAIN.replace("\n", "\r"),
    "accents apart": PLAIN.replace("é", "e\u0301", 1),
    "title": "Follows from May to June\n\n" + PLAIN,
    "title in a spreadsheet": "Who follows whom,\nSource,Mastodon\n,\n" + HEADED,
    "separator line": "sep=;\n" + HEADED.replace(",", ";"),
    "comments": '# a, "b\n% c\n' + PLAIN + "#ann,cy\n",
    "code fence": f"```csv\n{HEADED}```\n",
    "joined files": HEADED + "\ufeff" + HEADED,
    "columns swapped": "Followee ID,Follower ID\n" + each_row("{1},{0}"),
    "extra columns": "from;to;weight;note\n" + each_row('{};{};0,5;"two\n# lines"'),
    "Gephi": "Source,Target,Type,Id,Label,Weight\n" + each_row("{},{},Directed,{n},,1.0"),
    "Mastodon": "id,account_id,target_account_id\n" + each_row("{n},{},{}"),
    "NetworkX": each_row("{} {} {{'weight': 1, 'day': {n}}}"),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_ties_give_the_same_arrays(network, form):
    assert network(SAME[form]) == GRAPH


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (each_row("{1},{0}"), ["--reverse"]),
        ("who,whom\n" + PLAIN, ["--header"]),
        ("n,whom,who\n" + each_row("{n},{1},{0}"), ["--follower", "who", "--followee", "whom"]),
        (each_row("{n},{},{}"), ["--follower", 2, "--followee", 3]),
        ("Exported,today\n" + PLAIN, ["--skip-rows", 1]),
        (each_row("{}|{}"), ["--delimiter", "|"]),
        (HEADED.encode("utf-16"), ["--encoding", "utf-16"]),
    ],
)
def test_options_settle_what_a_file_leaves_open(network, content, options):
    assert network(content, *options) == GRAPH


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n2 10\n",
        "u v\n1 2\n2 10",
        "My own graph\n1\t2\n2 10",
        "1 2\t0,5\n2 10\t1,5",
        "1;2\n2;10",
    ],
)
def test_numbers_as_ids(network, content):
    graph = network(content)
    assert (graph["user"], graph["ties"]) == (["1", "2", "10"], [[0, 1], [1, 2]])


def test_ids_stay_distinct_text(network):
    ids = ["007", "7", "7.0", "NA", "nan", "null", "1e5", "100000", "True", "source", "=1+1", "A b"]
    ids += ["1234567890123456789", "1234567890123456788"]
    ring = list(zip(ids, ids[1:] + ids[:1], strict=True))
    assert named_ties(network("".join(f"{a},{b}\n" for a, b in ring))) == set(ring)


def test_it_says_what_it_dropped_and_who_follows_nobody(network):
    network(gzip.compress(f"{PLAIN}ann,bob\nbob,bob\ned,ed\nann,di\n".encode()), name="a.CSV.GZ")
    for note in ("8 rows", "self-ties: 2", "1 (ed)", "repeated ties: 1", "nobody: 1 (25.0%)"):
        assert note in network.said
    with h5py.File(network.output) as file:
        assert dict(file.attrs) == {"coevo_kind": "network", "format_version": 1}
        assert (file["ties"].dtype, file["remote"].dtype) == (np.int32, np.int8)


def test_undirected_edges_go_both_ways(network):
    gephi = "Source,Target,Type\na,b,Undirected\nb,c,Directed\n"
    assert network(gephi)["ties"] == [[0, 1], [1, 0], [1, 2]]
    assert network(gephi, "--undirected")["ties"] == [[0, 1], [1, 0], [1, 2], [2, 1]]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has no rows"),
        ("follower,followee\n", "no rows below the header"),
        ("ann\nbob\n", "needs two columns"),
        ("who,whom\n" + PLAIN, "row 1 ('who', 'whom') may be a tie, a header or a title"),
        ("Export 2024\n1 2\n2 3\n", "may be a tie, a header or a title"),
        ("Export,2024\n" + PLAIN, "may be a tie, a header or a title"),
        (HEADED + "Total,4\n", "a row of totals"),
        ("user,follower\n" + PLAIN, "unclear who follows whom"),
        (each_row("{n},{},{}"), "column 1 seems to number the rows"),
        (each_row("{};{};0,5"), "commas or semicolons"),
        (HEADED + "\ncy,\n", "row 7, 'followee': '' is empty"),
        (HEADED + "Lee, A.,bob\n", "row 6 has 3 cells"),
        ("1,2\n" * 300 + "\n3,4,5\n", "row 302 has 3 cells"),
        ("1 2 3 4\n2 3\n3 1 2\n", "row 2 has 2 cells"),
        (HEADED + '"cy,ann\nann,cy\n', "row 6 opens a quote"),
        (HEADED + "ann,#tag\n#tag,ann\n", "--comments ''"),
        (HEADED + "1.23457E+18,ann\n", "a spreadsheet has rounded"),
        (HEADED.encode("cp1252"), "--encoding"),
        (HEADED + "cy\0,ann", "line 6 has a NUL"),
        ("1,1\n2,2\n", "no tie joins"),
    ],
)
def test_refusals_name_the_cause(network, content, cause):
    assert cause in network.refusal(content)
    assert not network.output.exists()


def test_only_an_earlier_import_is_overwritten(network):
    network("1,2\n")
    assert network(PLAIN) == GRAPH
    network.refusal("")
    assert sorted(path.name for path in network.folder.iterdir()) == ["data.csv", "imported.h5"]
    with h5py.File(network.output, "w") as results:
        results["series"] = [1]
    assert "is not an imported file" in network.refusal(PLAIN)


USERS = """User;Post rate;topic 10;topic 2;Remote;bio
bob;0,25;1;3;no;x
José;NA;;;TRUE;
di;1e-1;2;;;
"""


def test_the_table_of_users(network, tmp_path):
    graph = network(PLAIN, "--users", save(tmp_path, "users.csv", USERS))
    assert (graph["user"], graph["remote"]) == (["di", "ann", "bob", "José"], [0, 0, 0, 1])
    nan = math.nan
    np.testing.assert_equal(graph["post_rate"], [0.1, nan, 0.25, nan])
    np.testing.assert_equal(graph["preferences"], [[0, 2], [nan, nan], [3, 1], [nan, nan]])
    assert "ignored of the users: 'bio'" in network.said
    assert "follow nobody: 1 (33.3%)" in network.said


def test_rates_are_scaled_to_the_step_and_capped_on_request(network, tmp_path):
    users = save(tmp_path, "users.csv", "id,n\nann,1\nbob,9\nJosé,0\n")
    options = ["--users", users, "--post-rate", "n", "--steps-per-day", 4]
    assert "row 3, 'n': '9' is more than one post" in network.refusal(PLAIN, *options)
    assert network(PLAIN, *options, "--cap-rates")["post_rate"] == [0.25, 1, 0]


@pytest.mark.parametrize(
    ("users", "cause"),
    [
        ("user,post_rate\nann,#DIV/0!", "row 2, 'post_rate': '#DIV/0!' is not a number"),
        ("user,post_rate\nann,-1", "not a number of 0 or more"),
        ("user;topic1;topic2\nann;1,234;2", "decimals or thousands"),
        ("user;topic1;topic2\nann;1.234;2,5", "decimals or thousands"),
        ("user,topic\nann,cats", "the only topic"),
        ("user,remote\nann,maybe", "neither true nor false"),
        ("user,remote\nann,1\nann,0", "row 3, 'user': 'ann' was listed before"),
        ("user,remote\n1,1", "match none in the ties"),
        ("user,post_rate\nann,0.1\nTotal,0.1", "a row of totals"),
        ("user,remote\nann,1\nbob,1\nJosé,1", "nobody to measure"),
        ("who,remote\nann,1", "name it with --user"),
    ],
)
def test_refusals_of_users_name_the_cause(network, tmp_path, users, cause):
    assert cause in network.refusal(PLAIN, "--users", save(tmp_path, "users.csv", users))


def test_accounts_of_other_instances_are_remote(network):
    graph = network("@a,b@Home.org\nb@Home.org,@c@away.org\n", "--instance", "home.org")
    assert graph["remote"] == [0, 0, 1]


def test_graphml_with_attributes(network, tmp_path):
    source = nx.DiGraph(row.split(",") for row in PLAIN.split())
    nx.write_graphml(source, tmp_path / "a.graphml.gz")
    assert network(tmp_path / "a.graphml.gz") == GRAPH
    source.add_node("007", remote=True, post_rate=0.5)
    nx.write_graphml(source.to_undirected(), tmp_path / "b.graphml")
    graph = network(tmp_path / "b.graphml")
    assert (graph["user"][0], graph["remote"], len(graph["ties"])) == ("007", [1, 0, 0, 0], 6)
    assert graph["post_rate"][0] == 0.5
    assert "is not GraphML" in network.refusal("<graphml>", name="c.graphml")


def test_a_sample_is_a_seeded_ball_with_all_its_ties(network):
    whole = nx.relabel_nodes(nx.gnm_random_graph(300, 500, seed=1, directed=True), str)
    text = "\n".join(nx.generate_edgelist(whole, data=False))
    sample = network(text, "--sample", 60)
    kept = set(sample["user"])
    assert len(kept) == 60
    assert named_ties(sample) == set(whole.subgraph(kept).edges)

    def is_centre(user):
        distance = nx.single_source_shortest_path_length(whole.to_undirected(as_view=True), user)
        radius = max(distance[each] for each in kept)
        return all(each in kept for each in distance if distance[each] < radius)

    assert any(map(is_centre, kept))
    assert network(text, "--sample", 60) == sample != network(text, "--sample", 60, "--seed", 1)
    assert "more than the network's" in network.refusal(text, "--sample", 301)


def test_a_sample_goes_on_into_smaller_components(network):
    graph = network("1,2\n3,4\n4,5\n6,7\n7,8\n8,9\n", "--sample", 7)
    assert graph["user"] == list("3456789")


def test_ids_that_look_alike_stay_apart_and_are_named(network):
    assert len(network(PLAIN + "Ann,bob\n")["user"]) == 4
    assert "differ only in case, width or a full stop: 2 (Ann, ann)" in network.said
