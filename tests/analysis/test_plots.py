"""Plots show the numbers that they should, and their text is whole and apart."""

import itertools

import networkx as nx
import numpy as np
import pytest
from matplotlib.text import Text

import coevo
from coevo import plots
from synthetic import dataset, factorial

AWKWARD = r"$\frac{$ a rather long name"


@pytest.fixture
def ds(tmp_path, random):
    design = factorial(4, n_users=[100, 1000, 10000], rule=["plain", AWKWARD])
    growth = design.n_users**-0.5 * np.where(design.rule == "plain", 1, 2)
    height = np.outer(growth * (1 + design.seed / 100), np.arange(1, 9))
    series = {"height": height, "a_metric_with_a_long_name": random.normal(5, 1, height.shape)}
    return dataset(tmp_path, design, series, {"score": -height[:, -1]})


def drawn_texts(figure, monkeypatch):
    """The text and box of everything that drawing the figure really writes."""
    boxes, draw = {}, Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            boxes[text] = text.get_window_extent(renderer)

    figure.canvas.draw()
    monkeypatch.setattr(Text, "draw", record)
    figure.canvas.draw()
    return boxes


@pytest.mark.parametrize(
    "draw",
    [
        lambda ds: plots.trajectories(ds, "height"),
        lambda ds: plots.response(ds, "height", "rule"),
        lambda ds: plots.scaling(ds, "height"),
        lambda ds: plots.forest(coevo.effect(ds, None, "rule", "plain")),
        lambda ds: plots.forest(coevo.effect(ds, "height", "n_users", 100), relative=False),
        lambda ds: plots.heatmap(ds, "height", "n_users", "rule"),
        lambda ds: plots.correlation_matrix(coevo.stats.correlations(ds, pool=True)),
        lambda ds: plots.network(nx.DiGraph(nx.les_miserables_graph())),
    ],
)
def test_no_text_is_clipped_or_overlaps(ds, draw, monkeypatch):
    figure = draw(ds).figure
    boxes = drawn_texts(figure, monkeypatch)
    page = figure.bbox.padded(1)
    assert boxes
    assert [text for text, box in boxes.items() if page.count_contains(box.corners()) < 4] == []
    upright = [text for text in boxes if text.get_rotation() % 90 == 0]
    pairs = itertools.combinations(upright, 2)
    assert [(one, other) for one, other in pairs if boxes[one].overlaps(boxes[other])] == []


def test_trajectories_draw_each_levels_mean(ds):
    ax = plots.trajectories(coevo.select(ds, rule="plain"), "height")
    assert [line.get_label() for line in ax.lines] == ["100", "1000", "10000"]
    np.testing.assert_allclose(ax.lines[0].get_ydata(), 0.1015 * np.arange(1, 9), rtol=1e-6)
    assert ax.get_title("left") == "The height seen"


def test_a_level_keeps_its_colour_where_another_has_no_values(tmp_path):
    series = {"all": np.ones((2, 3)), "some": np.array([[np.nan] * 3, [1, np.nan, 3]])}
    ds = dataset(tmp_path, factorial(1, arm=[1, 2]), series)
    whole, part = (plots.trajectories(ds, name).lines[1] for name in series)
    assert (part.get_label(), part.get_color()) == ("2", whole.get_color())
    assert part.get_xydata().tolist() == [[0, 1], [2, 3]]


def test_plots_pool_only_when_asked(ds):
    with pytest.raises(coevo.InputError, match="also differ in rule"):
        plots.trajectories(ds, "height", "n_users")
    with pytest.raises(coevo.InputError, match="also differ in n_users and rule"):
        plots.correlation_matrix(coevo.stats.correlations(ds))
    line = plots.trajectories(ds, "height", "n_users", pool="rule").lines[0]
    assert line.get_ydata()[0] == pytest.approx(1.5 * 0.1015)


def test_a_forest_puts_each_effect_beside_its_label(ds):
    ax = plots.forest(coevo.effect(ds, "height", "n_users", 100, pool=True))
    labels = [label.get_text() for label in ax.get_yticklabels()]
    assert labels == ["n_users 100 → 1000", "n_users 100 → 10000"]
    np.testing.assert_allclose(
        ax.collections[1].get_offsets(), [[0.1**0.5 - 1, 0], [-0.9, 1]], 1e-6
    )


def test_a_heat_map_has_its_rows_down_and_its_columns_across(ds):
    ax = plots.heatmap(ds, "score", "n_users", "rule")
    expected = -8 * 1.015 * np.outer([0.1, 0.001**0.5, 0.01], [2, 1])
    np.testing.assert_allclose(ax.images[0].get_array(), expected)
    assert ax.get_ylabel() == "n_users: The setting n_users"


def test_a_scaling_plot_states_the_exponent(ds):
    ax = plots.scaling(coevo.select(ds, rule="plain"), "height")
    assert ax.get_legend().get_texts()[0].get_text().startswith("−0.500 [")


def test_neighbouring_communities_differ_in_colour_when_the_colours_run_out():
    nodes = plots.network(nx.DiGraph(nx.ring_of_cliques(7, 6))).collections[1]
    around = np.argsort(np.arctan2(*nodes.get_offsets().reshape(7, 6, 2).mean(axis=1).T))
    colours = nodes.get_facecolors()[::6][around]
    assert (colours != np.roll(colours, 1, axis=0)).any(axis=1).all()


def test_a_network_is_drawn_by_community():
    graph = nx.DiGraph(nx.ring_of_cliques(3, 6))
    graph.add_node("alone")
    nodes = plots.network(graph).collections[1]
    colours = [tuple(each) for each in nodes.get_facecolors()]
    clique = [node // 6 if node != "alone" else 3 for node in graph]
    assert len(set(colours)) == len(set(zip(clique, colours, strict=True))) == 4
