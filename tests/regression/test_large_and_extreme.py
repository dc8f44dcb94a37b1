"""What only large samples, extreme units and unusual mixes of terms exercise."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from formulaic import model_matrix
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import linreg_course as lc

TERMS = [
    "x",
    "g",
    "h",
    "x:z",
    "x:g",
    "g:h",
    "z:g:h",
    "h:C(k, Sum)",
    "g:h:C(k, Sum)",
    "poly(s, 2):h",
]


def table(n):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n, 5)), columns=list("yxzst"))
    labels = {"g": list("abc"), "h": list("pq"), "k": range(5)}
    columns = {name: np.resize(levels, n) for name, levels in labels.items()}
    return frame.assign(y=frame.x + frame.y, w=rng.uniform(0.5, 3, n), **columns)


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.sampled_from("01"), st.lists(st.sampled_from(TERMS), min_size=1, max_size=5, unique=True))
def test_any_mix_of_terms_gives_formulaics_columns(start, terms):
    data, right = table(120), " + ".join([start, *terms])
    design, expected = lc.ols(f"y ~ {right}", data).design, model_matrix(right, data)
    assert design.names == list(expected.columns)
    assert_allclose(design.x, expected.to_numpy(float), atol=1e-12)


@pytest.mark.parametrize(("cov_type", "lags"), [("nonrobust", None), ("HC3", None), ("HAC", 7)])
def test_many_blocks_of_rows(cov_type, lags):
    data = table(20_000)
    fit = lc.ols("y ~ x * g", data, weights="w", cov_type=cov_type, maxlags=lags)
    peer = sm.WLS(data.y, fit.design.x, data.w).fit(
        cov_type=cov_type, cov_kwds=lags and {"maxlags": lags}, use_t=True
    )
    assert_allclose(fit.bse, peer.bse, rtol=1e-9)
    bounds = fit.predict(data, "confidence")[["lower", "upper"]]
    assert_allclose(bounds, peer.get_prediction().conf_int(), atol=1e-10)


def test_a_large_pairs_bootstrap_refits_the_rows_drawn():
    data, formula = table(120_000), "y ~ x * z * s + t"
    draws = lc.bootstrap(lc.ols(formula, data), 2, seed=7).draws
    for draw, rows in enumerate(np.random.default_rng(7).integers(len(data), size=(2, len(data)))):
        assert_allclose(draws.loc[draw], lc.ols(formula, data.iloc[rows]).params, atol=1e-11)


def test_f_test_of_the_intercept_with_rows_in_another_order():
    data = table(100)
    smaller, larger = lc.ols("y ~ 0 + x", data[::-1]), lc.ols("y ~ x", data)
    assert lc.f_test(smaller, larger).statistic == pytest.approx(larger.tvalues.Intercept**2)


@pytest.mark.parametrize("cov_type", ["nonrobust", "HC3"])
@pytest.mark.parametrize(("of_x", "of_y"), [(1e60, 1e-60), (1e-60, 1e60), (1e120, 1e120)])
@pytest.mark.filterwarnings("ignore:A prediction interval assumes")
def test_extreme_units(of_x, of_y, cov_type):
    data = table(100)
    other = data.assign(x=data.x * of_x, y=data.y * of_y, s=data.s * of_x)
    a, b = (lc.ols("y ~ x + poly(s, 3)", d, cov_type=cov_type) for d in (data, other))
    assert_allclose([*b.tvalues, b.fvalue, b.rsquared], [*a.tvalues, a.fvalue, a.rsquared], 1e-10)
    assert_allclose(lc.influence(b), lc.influence(a), 1e-9)
    assert_allclose(lc.vif(b), lc.vif(a), 1e-10)
    assert_allclose(b.predict(other, "prediction") / of_y, a.predict(data, "prediction"), 1e-9)
    assert_allclose(lc.bootstrap(b, 20).bse.x * of_x / of_y, lc.bootstrap(a, 20).bse.x, 1e-9)


@pytest.mark.parametrize(
    ("of_x", "of_y"), [(1e150, 1e-150), (1e-100, 1e100), (1, 1e200), (1e-200, 1)]
)
def test_units_whose_variances_no_float_can_hold_are_refused(of_x, of_y):
    data = table(100)
    with pytest.raises(lc.InputError, match="other units"):
        lc.ols("y ~ x", data.assign(x=data.x * of_x, y=data.y * of_y))


def test_offsets_cost_no_digits():
    data = (table(100)[["y", "x"]] * 100).round()
    a, b = lc.ols("y ~ x", data), lc.ols("y ~ x", data + 1e12)
    assert_allclose([b.params.x, b.bse.x, b.rsquared], [a.params.x, a.bse.x, a.rsquared], 1e-11)
