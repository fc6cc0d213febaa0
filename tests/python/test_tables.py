"""The tables as pandas sees them."""

import pandas as pd
import pytest
from pandas.api import types
from scipy import stats

GRAPHS = {"family": "bridged", "structure": ["clique", "lattice"], "k": 4, "structures": 8, "bridges": 20}


@pytest.fixture
def tables(run):
    return run(
        {
            "seeds": 4,
            "graphs": [GRAPHS | {"bridge_degree": 4, "tags": {"note": "ü"}}],
            "split": {"repeats": 2},
            "predictors": [{"method": "sbm"}, {"method": "node2vec", "dim": [4, 8]}, {"method": "ideal"}],
            "evaluate": {"metrics": ["auc", "ceiling_share"]},
        }
    )


def test_columns_have_their_types(tables):
    metrics = tables["metrics"]
    assert set(tables) == {"metrics", "runs", "graphs", "summary", "tasks"}
    assert len(metrics) == 2 * 4 * 2 * 4 * 2
    assert all(metrics[name].dtype == "int64" for name in ["nodes", "seed", "k", "bridges", "split"])
    assert all(metrics[name].dtype == "float64" for name in ["value", "structure_share", "bridge_degree", "test"])
    assert all(types.is_string_dtype(metrics[name]) for name in ["graph_id", "predictor", "metric", "note"])
    assert metrics["exact"].dtype == "bool"
    assert (metrics["param_dim"].isna() == (metrics["method"] != "node2vec")).all()


def test_long_and_wide_tables_agree(tables):
    key = ["graph_id", "split", "predictor"]
    wide = tables["metrics"].pivot(index=key, columns="metric", values="value").rename_axis(columns=None)
    pd.testing.assert_frame_equal(wide, tables["runs"].set_index(key).sort_index()[list(wide)])
    runs = tables["runs"].drop(columns="ideal_auc").merge(tables["graphs"], on="graph_id", validate="many_to_one")
    assert list(runs["ceiling_share"]) == pytest.approx(list((runs["auc"] - 0.5) / (runs["ideal_auc"] - 0.5)))


def test_the_summary_matches_scipy(tables):
    key = ["structure", "predictor", "metric"]
    by_seed = tables["metrics"].groupby([*key, "seed"])["value"].mean()
    assert len(tables["summary"]) == 16
    for row in tables["summary"].itertuples():
        values = by_seed[row.structure, row.predictor, row.metric]
        interval = values.mean() + stats.t.ppf([0.025, 0.975], 3) * values.sem()
        expected = [4, values.mean(), values.std(), *interval]
        assert [row.n, row.mean, row.sd, row.ci_low, row.ci_high] == pytest.approx(expected, abs=1e-9)
