"""`coevo plan`, `status` and `replay`."""

import csv
import json

import networkx as nx
import pytest

from support import run_coevo
from toy import DONE, assert_right, read, ring, saved_edges


def test_plan_counts_and_writes_nothing(lab):
    lab.write(seeds=10, base={"nap": 360}, experiments={"a": {"grid": {"rate": [0.5, 1]}}, "b": {}})
    plan = lab.plan()
    assert [plan[key] for key in ("configurations", "runs", "pending", "to_compute")] == [
        3,
        30,
        30,
        20,
    ]
    assert plan["core_hours"] == pytest.approx(2, rel=1e-3)
    assert plan["slurm"]["ntasks"] * int(plan["slurm"]["time"][3:5]) >= 120
    assert plan["slurm"]["mem_per_cpu_mb"] * 1e6 > plan["memory_bytes"]
    assert "30 to do (20 distinct)" in lab.call("plan", lab.sweep, cwd=lab.folder).stdout
    assert [path.name for path in lab.folder.iterdir()] == ["s.yaml"]


def test_plan_is_corrected_by_the_runs_in_the_file(lab):
    lab.write(base={"candour": 1000}, grid={"nap": [0.05]})
    assert lab.plan()["longest_run_seconds"] == pytest.approx(50, rel=1e-3)
    lab.run()
    measured = lab.read()["cost"][0, 0]
    assert lab.plan("--seeds", 2)["longest_run_seconds"] == pytest.approx(measured, rel=1e-3)
    lab.write(base={"candour": 1000}, grid={"nap": [0.05, 5]})
    assert lab.plan()["longest_run_seconds"] == pytest.approx(100 * measured, rel=1e-3)


def test_plan_knows_the_size_of_the_file_and_points_out_padding(lab):
    lab.write(experiments={"short": {"seeds": 2000}, "long": {"base": {"steps": 700}}})
    assert "99% of the series is padding" in lab.call("plan", lab.sweep).stdout
    expected = lab.plan()["file_bytes"]
    lab.run()
    assert lab.output.stat().st_size == pytest.approx(expected, rel=0.03)


def test_status_counts_by_experiment_and_gives_causes(lab):
    experiments = {"fine": {}, "slow": {"base": {"nap": 1e4}}, "bad": {"base": {"trouble": "fail"}}}
    lab.write(seeds=[1, 3], experiments=experiments)
    lab.run("--time-limit", 10, expect=75)
    lines = [line.split() for line in run_coevo("status", lab.output).stdout.splitlines()]
    failure = "Run 5 (bad, seed 3) failed: the loss is not finite"
    for row in ("fine 2 0 0", "slow 0 2 0", "bad 0 0 2", "All 2 2 2", failure):
        assert row.split() in lines
    slow = {"name": "slow", "runs": 2, "done": 0, "pending": 2, "failed": 0}
    assert lab.status()["experiments"][1] == slow


def test_the_table_has_means_at_each_runs_own_last_step(lab):
    lab.write(seeds=3, base={"rate": 1}, grid={"steps": [2, 5]})
    lab.run()
    table = lab.call("status", lab.output, "--table", "level,odd,last").stdout
    assert [line.split() for line in table.splitlines()] == [
        ["Configuration", "Seeds", "level", "odd", "last"],
        ["main", "steps=2", "3", "102.0", "-", "102.0"],
        ["main", "steps=5", "3", "105.0", "5.000", "105.0"],
    ]
    assert "'level'" in lab.call("status", lab.output, "--table", "lvel", expect=2).stderr


def test_live_readers_never_see_half_a_run(lab):
    lab.write(seeds=150, base={"steps": 2000, "nap": 0.01, "candour": 30}, save=["network"])
    counts = set()
    with lab.running(ranks=2) as process:
        while process.poll() is None:
            if lab.output.exists():
                assert_right(found := lab.read())
                counts |= {(found["status"] == DONE).sum(), lab.status("--verify")["done"]}
    assert process.returncode == 0 and any(0 < count < 150 for count in counts)


def test_replay_writes_the_tables_and_the_network(lab):
    lab.write(seeds=2)
    lab.run()
    details = lab.folder / "new" / "folder"
    assert "matches" in lab.call("replay", lab.output, "--run", 1, "-o", details).stdout
    with (details / "nodes.csv").open(newline="") as table:
        assert list(csv.reader(table)) == [
            ["node", "label", "weight"],
            ["0", '<a "b", & c>', ""],
            ["1", "plain", "1"],
            ["2", '<a "b", & c>', "0.5"],
            ["3", "plain", repr(1 / 3)],
        ]
    graph = nx.read_graphml(details / "network.graphml", node_type=int)
    assert graph.is_directed() and sorted(graph.edges) == sorted(ring(4, seed=1))
    assert graph.nodes[2] == {"label": '<a "b", & c>', "weight": 0.5}
    assert graph.edges[0, 2] == {"stride": 2}

    alone = lab.folder / "alone"
    lab.call("replay", lab.output, "--run", 1, "-o", alone, "--only-network")
    (written,) = alone.iterdir()
    assert written.read_bytes() == (details / "network.graphml").read_bytes()


def test_replay_tells_a_match_a_difference_and_what_is_not_comparable(lab):
    def verdict(run, expect=0):
        done = lab.call("replay", lab.output, "--run", run, "--json", expect=expect)
        return json.loads(done.stdout)["verdict"]

    lab.write(points=[{}, {"trouble": "wobble"}, {"rule": "halve"}, {"trouble": "fail"}])
    lab.run(expect=1)
    assert (verdict(0), verdict(1, expect=1)) == ("match", "differ")
    assert "not finite" in lab.call("replay", lab.output, "--run", 3, expect=1).stderr
    lab.switch("edited")
    assert (verdict(0), verdict(2)) == ("match", "not comparable")
    assert "does not have" in run_coevo("replay", lab.output, "--run", 0, expect=2).stderr


def test_the_platforms_saved_network_is_the_one_that_replay_writes(lab):
    lab.write(base={"n_users": 40, "steps": 10, "t_activate": 5}, save=["network"])
    run_coevo("run", lab.sweep, "-o", lab.output)
    assert "matches" in run_coevo("replay", lab.output, "--run", 0, "-o", lab.folder).stdout
    found = read(lab.output)
    graph = nx.read_graphml(lab.folder / "network.graphml", node_type=int)
    assert sorted(saved_edges(found, 0)) == sorted(graph.edges)
    assert len(graph) == found["saved_networks/node_count"][0] == 40
    assert graph.size() == found["series"][0, list(found["metric"]).index("ties"), -1]
    assert {"users", "items", "events", "ties"} <= {path.stem for path in lab.folder.glob("*.csv")}
