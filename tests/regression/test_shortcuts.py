"""Each shortcut gives what the plain way gives, and is not taken where it would be wrong."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

import linreg_course as lc
from linreg_course.regression.diagnostics import assumptions
from linreg_course.reports import p_equals


def simulated(n, p):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.normal(size=(n, p)), columns=[f"x{j}" for j in range(p)])
    return data.assign(y=data["x0"] + rng.normal(size=n))


@pytest.mark.parametrize("cov_type", ["nonrobust", "HC3"])
def test_f_is_the_same_whether_or_not_the_models_share_columns(cov_type):
    data = simulated(60, 3)
    larger = lc.ols("y ~ x0 + x1 + x2", data, cov_type=cov_type)
    shared, rescaled = (lc.f_test(lc.ols(f, data), larger) for f in ["y ~ x1", "y ~ I(2 * x1 + 1)"])
    assert shared.statistic == pytest.approx(rescaled.statistic, rel=1e-10)


def test_a_shared_name_does_not_make_models_nested():
    data = simulated(60, 3)
    with pytest.raises(lc.InputError, match="cannot reproduce 'x0'"):
        lc.f_test(lc.ols("y ~ x0", data.assign(x0=data["x2"])), lc.ols("y ~ x0 + x1", data))


@pytest.mark.parametrize(("n", "p"), [(40, 2), (2_000, 40)])
def test_pairs_draws_are_refits_of_the_seeded_resamples(n, p):
    data, rng = simulated(n, p), np.random.default_rng(5)
    x, y = sm.add_constant(data.drop(columns="y").to_numpy()), data["y"].to_numpy()
    refits = [sm.OLS(y[rows], x[rows]).fit().params for rows in rng.integers(n, size=(20, n))]
    draws = lc.bootstrap(lc.ols("y ~ .", data), 20, seed=5).draws
    np.testing.assert_allclose(draws, refits, atol=1e-10)


def test_a_large_fit_gets_jarque_and_beras_p_value():
    fit = lc.ols("y ~ x0", simulated(6_000, 1))
    expected = p_equals(stats.jarque_bera(fit.resid).pvalue)
    assert expected in assumptions(fit).loc["normal errors", "evidence"]
