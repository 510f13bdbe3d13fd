"""`coevo import papers`."""

import csv
import gzip
import json

import h5py
import pytest

from importing import Importer, save

TABLE = """id,year,authors,topics,references
p3,2002,Cy;Ann,Maps,p1;p2;p3;elsewhere
p1,2001,"Lee, B.;Ann",trees;maps,
p2,2001,Ann,,p1;p1
"""
CORPUS = {
    "paper": ["p1", "p2", "p3"],
    "paper_year": [2001, 2001, 2002],
    "author": ["Ann", "Lee, B.", "Cy"],
    "topic": ["maps", "trees"],
    "writes": [[0, 0], [1, 0], [0, 1], [0, 2], [2, 2]],
    "about": [[0, 0], [0, 1], [2, 0]],
    "cites": [[1, 0], [2, 0], [2, 1]],
}
PAPERS = [
    ("p3", 2002, ["Cy", "Ann"], ["Maps"], ["p1", "p2"]),
    ("p1", 2001, ["Lee, B.", "Ann"], ["trees", "maps"], []),
    ("p2", 2001, ["Ann"], [], ["p1"]),
]
DBLP = [
    {
        "id": paper,
        "year": year,
        "authors": [{"id": "", "name": name} for name in authors],
        "fos": [{"name": topic, "w": 0.5} for topic in topics],
        "references": references,
    }
    for paper, year, authors, topics, references in PAPERS
]
OLD_DBLP = [
    dict(zip(("id", "year", "authors", "keywords", "references"), paper, strict=True))
    for paper in PAPERS
]
SITE = "https://openalex.org/"
WORKS = [
    {
        "id": SITE + paper,
        "publication_year": year,
        "authorships": [{"author": {"id": SITE + name, "display_name": "X"}} for name in authors],
        "topics": [{"id": "T", "display_name": topic} for topic in topics],
        "referenced_works": [SITE + cited for cited in references],
    }
    for paper, year, authors, topics, references in PAPERS
]


@pytest.fixture
def papers(tmp_path, capsys):
    return Importer("papers", tmp_path, capsys)


def lines(records, between="\n"):
    return between.join(map(json.dumps, records))


def test_a_table_gives_the_documented_file(papers):
    assert papers(TABLE) == CORPUS
    for note in ("outside the corpus: 1", "to itself: 1", "repeated references: 1", "3 papers"):
        assert note in papers.said
    with h5py.File(papers.output) as file:
        assert dict(file.attrs) == {"coevo_kind": "corpus", "format_version": 1}
        assert {file[name].dtype.name for name in ("writes", "cites", "paper_year")} == {"int32"}


SAME = {
    "title": "Our papers\n\n" + TABLE.replace("\n", "\r\n"),
    "spaces": TABLE.replace("Cy;Ann", " Cy ; Ann; ").replace("id,year", "ID , Year"),
    "dates": TABLE.replace("2002", "2002-03-01").replace("2001", "2001.0"),
    "a row for each author": TABLE.replace("Cy;Ann", "Cy") + "p3,2002,Ann,,\n",
    "commas between topics": TABLE.replace("trees;maps", '"trees, maps"'),
    "DBLP lines": lines(DBLP),
    "DBLP with plain names": lines(OLD_DBLP),
    "DBLP array": "[\n" + lines(DBLP, "\n,") + "\n]",
    "array on a line": json.dumps(DBLP),
    "OpenAlex lines": lines(WORKS),
    "OpenAlex page": json.dumps({"meta": {}, "results": WORKS}, indent=2),
}


@pytest.mark.parametrize("form", SAME)
def test_the_same_papers_give_the_same_arrays(papers, form):
    assert papers(SAME[form]) == CORPUS


def test_several_files_join(papers, tmp_path):
    more = save(tmp_path, "part.gz", gzip.compress(lines(WORKS[1:]).encode()))
    assert papers(lines(WORKS[:1]), more) == CORPUS


def test_columns_and_separator_can_be_named(papers):
    table = TABLE.replace(";", "|").replace("id,year,authors", "code,when,who")
    options = ["--id", "code", "--year", "When", "--authors", "3", "--list-separator", "|"]
    assert papers(table, *options) == CORPUS


def test_later_years_change_no_earlier_number(papers):
    grown = papers(TABLE + "a0,2003,Aaron;Cy,art,p1\n")
    assert all(grown[name][: len(values)] == values for name, values in CORPUS.items())
    assert grown["author"][-1] == "Aaron"


def test_dois_match_in_any_spelling(papers):
    corpus = papers(
        "doi,year,authors,references\n10.1/Ab,2000,A,\nX,2001,B,https://doi.org/10.1/AB"
    )
    assert (corpus["paper"], corpus["cites"]) == (["10.1/ab", "X"], [[1, 0]])


def test_topics_and_references_are_optional(papers):
    papers("id,year,authors\n007,2000,A;B\n7,2000,NA\n")
    with h5py.File(papers.output) as file:
        shapes = [file[name].shape for name in ("paper", "author", "topic", "cites", "about")]
    assert shapes == [(2,), (3,), (0,), (0, 2), (0, 2)]


def test_unusable_papers_are_dropped_and_named(papers):
    assert papers(TABLE + ",2001,Di,,\np8,in press,Di,,\np9,2001,;,,\n") == CORPUS
    for note in ("no id: 1", "no year: 1 (p8)", "no authors: 1 (p9)"):
        assert note in papers.said


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("id,authors\np,A", [], "no column is named 'year'"),
        (TABLE, ["--topics", "topcs"], "did you mean 'topics'"),
        (TABLE + "p1,2005,Di,,", [], "'p1' is given to papers of 2001 and 2005"),
        ('id,year,authors\np,2000,"A, B"', [], "--list-separator"),
        ("id,year,authors\np,soon,A", [], "no year"),
        (TABLE + "p4,2003,Lee, B.,maps,p1", [], "row 5 has 6 cells"),
        (lines(DBLP)[:-5], [], "line 3 is not JSON"),
        ('{"id": 1, "authors": "A"}', [], "record 1 is neither"),
    ],
)
def test_refusals_name_the_cause(papers, content, options, cause):
    assert cause in papers.refusal(content, *options)
    assert not papers.output.exists()


@pytest.mark.parametrize(
    ("name", "delimiter", "columns"),
    [
        ("papers-1990-2023.tsv.gz", "\t", ("doi", "authors", "references")),
        (
            "vispubdata-1990-2015-noabstract.csv.gz",
            ",",
            ("Paper DOI", "Deduped author names", "References"),
        ),
    ],
)
def test_vispubdata_imports_as_it_is(papers, shared_data, name, delimiter, columns):
    path = shared_data / "vispubdata" / name
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        rows = [[row[key] for key in columns] for row in csv.DictReader(file, delimiter=delimiter)]
    corpus = papers(path)
    paper, author = corpus["paper"], corpus["author"]
    assert {(author[who], paper[what]) for who, what in corpus["writes"]} == {
        (" ".join(who.split()), doi.lower())
        for doi, authors, _ in rows
        for who in authors.split(";")
        if who
    }
    assert {(paper[citing], paper[cited]) for citing, cited in corpus["cites"]} == {
        (doi.lower(), cited.lower())
        for doi, _, cites in rows
        for cited in cites.split(";")
        if cited
    }
