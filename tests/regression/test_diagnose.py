import numpy as np
import pandas as pd
import pytest

import linreg_course as lc
from benchmarks.diagnose_rates import DEFECTS, flag_rates


@pytest.mark.parametrize(("n", "repeats", "least"), [(50, 60, 0.5), (50_000, 2, 1)])
@pytest.mark.parametrize("defect", list(DEFECTS)[1:])
def test_each_defect_is_named(defect, n, repeats, least):
    assert flag_rates(defect, n, repeats)[DEFECTS[defect]] >= least


@pytest.mark.parametrize(("n", "repeats", "most"), [(50, 300, 0.1), (50_000, 5, 0)])
def test_a_true_model_seldom_raises_an_alarm(n, repeats, most):
    assert flag_rates("none", n, repeats)["any"] <= most


def test_a_trifle_in_a_large_sample_is_no_alarm():
    x, e = np.random.default_rng(0).normal(size=(2, 50_000))
    table = lc.diagnose(lc.ols("y ~ x", pd.DataFrame({"x": x, "y": x + 0.04 * x**2 + e}))).table
    assert table.loc["linearity", "verdict"] == "only a slight departure"


def test_the_right_weights_clear_unequal_variance():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.uniform(1, 10, 500)})
    data["y"] = data["x"] * rng.normal(2, 1, 500)
    plain, weighted = (lc.ols("y ~ x", data, weights=w) for w in (None, data["x"] ** -2))
    assert lc.diagnose(plain).table.loc["equal variance", "flagged"]
    assert not lc.diagnose(weighted).table.loc["equal variance", "flagged"]


def test_groups_of_unequal_spread_are_seen():
    group = np.resize([0, 0, 0, 0, 1], 400)
    data = pd.DataFrame({"g": group, "y": np.random.default_rng(0).normal(0, 1 + 2 * group)})
    assert lc.diagnose(lc.ols("y ~ g", data)).table.loc["equal variance", "flagged"]


def test_too_few_rows_get_no_clean_bill():
    table = lc.diagnose(lc.ols("mpg ~ weight", lc.load("auto")[:6])).table
    assert table.loc["linearity", "verdict"] == "not tested"


@pytest.mark.parametrize(
    "spellings",
    [
        ("x + I(x**2)", "poly(x, 2)", "center(x) + I(center(x)**2)"),
        ("log(x) + I(log(x)**2)", "poly(log10(x), 2)"),
    ],
)
def test_the_test_of_linearity_depends_on_the_model_and_not_on_its_spelling(spellings):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.uniform(1, 9, (500, 2)), columns=["x", "z"])
    data["y"] = 50 * data["z"] + (data["x"] - 5) ** 3 + rng.normal(size=500)
    rows = [lc.diagnose(lc.ols(f"y ~ z + {s}", data)).table.loc["linearity"] for s in spellings]
    assert rows[0]["flagged"]
    assert all(row.equals(rows[0]) for row in rows)


def test_the_first_panel_shows_a_bend_as_a_line():
    trend = lc.diagnose(lc.ols("mpg ~ horsepower", lc.load("auto"))).figure.axes[0].lines[-1]
    first, *middle, last = trend.get_ydata()
    assert min(first, last) > 0 > np.median(middle)
