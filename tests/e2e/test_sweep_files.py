"""The sweep loader against an expansion written in Python, and at its limits."""

import itertools
import json
import random
import resource
from decimal import Decimal

import jsonschema
import numpy as np
import pytest
import yaml
from scipy import stats

from support import BUILD, ROOT, run_coevo

PRINTER = BUILD / "tests/tools/print_sweep"
LEVELS = {
    "n_users": [20, 50, 1000],
    "steps": [0, 5, 60],
    "tau": [0.25, 0.5, 1e-05],
    "recommender": ["gat", "similarity", "none"],
}


@pytest.fixture(scope="module")
def defaults():
    return {row["name"]: row["default"] for row in json.loads(run_coevo("params", "--json").stdout)}


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(run_coevo("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.fixture
def load(tmp_path, defaults):
    """The loader's (experiment, seeds, values) for a file's bytes."""

    def read(cell):
        return (
            cell
            if cell[:1].isalpha() and cell not in ("true", "false")
            else json.loads(cell or "null")
        )

    def load(content, *overrides):
        path = tmp_path / "sweep.yaml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        lines = run_coevo(path, *overrides, program=PRINTER).stdout.splitlines()
        return [
            (
                name,
                list(map(int, seeds.split())),
                dict(zip(defaults, map(read, cells), strict=True)),
            )
            for name, seeds, *cells in (line.split("\t") for line in lines)
        ]

    return load


def random_sweep(draw):
    def some_values(names):
        return {name: draw.choice(LEVELS[name]) for name in names if draw.random() < 0.6}

    def experiment():
        names = draw.sample(list(LEVELS), len(LEVELS))
        grid = {name: draw.sample(LEVELS[name], draw.randint(2, 3)) for name in names[:2]}
        step = draw.choice([0.1, 0.07, 0.025])
        grid["r_explore"] = {"from": draw.randint(0, 30) / 100, "to": 0.35, "step": step}
        optional = {
            "seeds": draw.choice([2, [7, 3]]),
            "base": some_values(names),
            "points": [some_values(names[2:]) for _ in range(3)],
            "exclude": [{names[0]: grid[names[0]][0]} | some_values(names[1:])],
        }
        return {"grid": grid} | {key: part for key, part in optional.items() if draw.random() < 0.7}

    experiments = {"first": experiment(), "second é": experiment()}
    return {"seeds": 3, "base": some_values(LEVELS), "experiments": experiments}


def levels_of(levels):
    if isinstance(levels, list):
        return levels
    start, end, step = (Decimal(str(levels[key])) for key in ("from", "to", "step"))
    return [float(start + i * step) for i in range(int((end - start) / step) + 1)]


def expand(sweep, defaults, overrides):
    rows = []
    for name, experiment in sweep["experiments"].items():
        seeds = experiment.get("seeds", sweep["seeds"])
        seeds = seeds if isinstance(seeds, list) else list(range(seeds))
        base = defaults | sweep["base"] | experiment.get("base", {})
        grid = {key: levels_of(levels) for key, levels in experiment["grid"].items()}
        for point, *cell in itertools.product(experiment.get("points", [{}]), *grid.values()):
            values = base | point | dict(zip(grid, cell, strict=True)) | overrides
            excluded = any(rule.items() <= values.items() for rule in experiment.get("exclude", []))
            if not excluded and (name, seeds, values) not in rows:
                rows.append((name, seeds, values))
    return rows


@pytest.mark.parametrize("seed", range(12))
def test_random_sweeps_expand_as_defined_in_yaml_and_json(seed, load, defaults, validator):
    sweep = random_sweep(random.Random(seed))
    validator.validate(sweep)
    text = json.dumps(sweep) if seed % 2 else yaml.safe_dump(sweep, sort_keys=False)
    assert load(text) == expand(sweep, defaults, {})
    overridden = expand(sweep, defaults, {"r_explore": 0.9, "n_topics": 8})
    assert load(text, "1", "r_explore=0.1", "n_topics=8", "r_explore=0.9") == [
        (name, [0], values) for name, _, values in overridden
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_from_windows_is_the_same_sweep(encoding, load):
    text = "# Größe\nexperiments:\n  café:\n    grid:\n      n_users: [10, 1_000, 1e4]\n"
    assert load(text.replace("\n", "\r\n").encode(encoding)) == load(text)
    assert [values["n_users"] for _, _, values in load(text)] == [10, 1000, 10000]


@pytest.mark.parametrize("method", ["lhs", "uniform", "log-uniform"])
def test_samples_have_their_distribution_and_their_own_seed(method, load):
    def draw(count, seed):
        ranges = {"tau": [0.01, 1], "r_explore": [0.01, 1], "steps": [1, 4]}
        sample = {"method": method, "count": count, "seed": seed, "ranges": ranges}
        rows = load(json.dumps({"sample": sample}))
        return np.array([[values[name] for name in ranges] for _, _, values in rows])

    points = draw(700, 1)
    law = stats.loguniform(0.01, 1) if method == "log-uniform" else stats.uniform(0.01, 0.99)
    assert stats.kstest(points[:, 0], law.cdf).pvalue > (0.99 if method == "lhs" else 0.001)
    assert stats.spearmanr(points[:, 0], points[:, 1]).pvalue > 0.001
    assert set(points[:, 2]) == {1, 2, 3, 4}
    assert (draw(30, 1) == points[:30]).all()
    assert (draw(30, 2)[:, 0] != points[:30, 0]).all()


def alias_bomb():
    lines = [f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 30)]
    return "\n".join(["a0: &a0 x", *lines])


PAST_LIMITS = {
    "levels": lambda: "base: " + "[" * 1_000_000,
    "keys and values": alias_bomb,
    "runs": lambda: "grid: {steps: {from: 1, to: 99999}, n_users: {from: 2, to: 99999}}",
    "entries": lambda: json.dumps({"experiments": {str(i): {} for i in range(10_001)}}),
    "exclusions": lambda: json.dumps({"exclude": [{"steps": 1}] * 1001}),
    "input files": lambda: json.dumps({"grid": {"network": [f"{i}.h5" for i in range(1001)]}}),
}


def cap_resources():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


@pytest.mark.parametrize("limit", [*PAST_LIMITS, "MiB"])
def test_past_a_limit_a_sweep_is_refused_within_a_gigabyte_and_seconds(limit, tmp_path):
    path = tmp_path / "sweep.yaml"
    with path.open("w") as file:
        file.truncate(2**31) if limit == "MiB" else file.write(PAST_LIMITS[limit]())
    assert limit in run_coevo("plan", path, expect=2, preexec_fn=cap_resources).stderr


@pytest.mark.parametrize(
    "path", sorted((ROOT / "sweeps").glob("*.yaml")), ids=lambda path: path.stem
)
def test_the_schema_accepts_the_shipped_sweeps(path, validator):
    validator.validate(yaml.safe_load(path.read_text()))


@pytest.mark.parametrize(
    "text",
    [
        "gird: {}",
        "model: nothing",
        "base: {n_user: 3}",
        "base: {n_users: 2.5}",
        "grid: {tau: []}",
        "grid: {recommender: [gat, best]}",
        "experiments: {a: {points: [{tau: 7}]}}",
        "sample: {count: 3, ranges: {tau: [0.1]}}",
        "{model: recognition, base: {tau: 0.5}}",
    ],
)
def test_the_schema_refuses_what_the_loader_refuses(text, validator, tmp_path):
    (tmp_path / "s.yaml").write_text(text)
    assert "s.yaml:1:" in run_coevo("plan", tmp_path / "s.yaml", expect=2).stderr
    assert not validator.is_valid(yaml.safe_load(text))
