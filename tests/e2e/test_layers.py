"""The layers of docs/architecture.md, as the linker sees them."""

from collections import defaultdict

import pytest

from support import BUILD, ROOT, run_command

# From the top. A folder may call only those on later lines.
LAYERS = [
    ["platform", "recognition", "cli"],
    ["schedule", "sweep", "recommend"],
    ["store", "learn"],
    ["model"],
    ["graph"],
    ["base"],
]
ENGINE = {"cli", "schedule", "sweep", "store"}
OWNERS = {"MPI_": {"schedule", "store"}, "H5": {"store"}, "yaml_": {"sweep"}, "cblas_": {"learn"}}


@pytest.fixture(scope="module")
def symbols():
    """The folder that defines each symbol, and the symbols that each folder uses."""
    homes, uses = {}, defaultdict(set)
    for source in ROOT.glob("src/*/*.c"):
        folder, name = source.parent.name, source.name.replace(".simd", ".plain")
        listing = run_command("nm", "-gP", (BUILD / "src" / folder / name).with_suffix(".o"))
        for symbol, kind, *_ in map(str.split, listing.stdout.splitlines()):
            if kind == "U":
                uses[folder].add(symbol)
            elif symbol.startswith("coevo_"):
                homes[symbol] = folder
    return homes, uses


def test_calls_go_down_and_no_model_meets_the_engine(symbols):
    homes, uses = symbols
    depth = {folder: at for at, layer in enumerate(LAYERS) for folder in layer}
    assert set(uses) == set(depth)
    for folder, used in uses.items():
        called = {homes[symbol] for symbol in used & set(homes)} - {folder}
        assert all(depth[other] > depth[folder] for other in called), (folder, called)
        assert not called & ({"recommend"} if folder in ENGINE else ENGINE), (folder, called)


@pytest.mark.parametrize("prefix", OWNERS)
def test_each_library_stays_in_its_folder(symbols, prefix):
    users = {name for name, used in symbols[1].items() if any(s.startswith(prefix) for s in used)}
    assert users == OWNERS[prefix]
