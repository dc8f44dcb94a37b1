"""Every public number beside statsmodels', or SciPy's, to 1e-8."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from formulaic import model_matrix
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.outliers_influence import variance_inflation_factor

import linreg_course as lc

pytestmark = pytest.mark.filterwarnings("ignore::linreg_course.DataWarning")

COV_TYPES = ["nonrobust", "HC0", "HC1", "HC2", "HC3", "HAC", "cluster"]
BY_TERM = ["params", "bse", "tvalues", "pvalues"]
BY_ROW = ["resid", "fittedvalues"]
BY_MODEL = "rsquared rsquared_adj fvalue f_pvalue ssr nobs df_model df_resid aic bic llf".split()  # noqa: SIM905
BUNDLED = {
    "ad_markets": "Sales ~ TV * Radio + Newspaper",
    "auto": "mpg ~ poly(horsepower, 3) + C(origin, Sum) + np.log(weight)",
    "boston": "medv ~ lstat * age + I(rm**2) + bs(dis, df=4) + chas",
    "carseats": "Sales ~ C(ShelveLoc, Treatment('Medium')) * Price + US:Urban",
    "credit": "Balance ~ center(Income) * Student + scale(Limit) + Gender",
    "engel": "foodexp ~ income - 1",
    "hitters": "np.log(Salary) ~ Hits + Years + League * Division",
    "longley": "TOTEMP ~ UNEMP + ARMED + center(YEAR)",
    "macro": "infl ~ unemp + C(quarter, Poly) + cr(tbilrate, df=3, constraints='center')",
    "penguins": "body_mass_g ~ 0 + species + sex + flipper_length_mm",
}
FORMULAS = [
    "y ~ x",
    "y ~ x + z - 1",
    "y ~ x * z + g",
    "y ~ g * h",
    "y ~ g:h",
    "y ~ x + x:g",
    "y ~ 0 + g + g:x",
    "y ~ (x + z + h)**2",
    "y ~ C(g, Sum) * x + I(z**2)",
    "y ~ C(k) + poly(x, 2)",
    "y ~ C(k, Poly) + center(x):scale(z)",
    "y ~ C(g, Treatment('b')) + bs(x, df=4)",
]


def agree(ours, theirs):
    """To 1e-8 of each number, or where that is near 0, to 1e-11 of the largest."""
    theirs = np.asarray(theirs, dtype=float)
    np.testing.assert_allclose(ours, theirs, rtol=1e-8, atol=1e-11 * np.abs(theirs).max())


def theirs(formula, data, weights=None, cov_type="nonrobust"):
    used = data.dropna(subset=[name for name in data if name in formula and name != "w"])
    y, x = map(pd.DataFrame, model_matrix(formula, used, context={}))
    model = sm.WLS(y.iloc[:, 0], x, weights=1.0 if weights is None else weights[x.index])
    options = {"HAC": {"maxlags": 3}, "cluster": {"groups": x.index % 40}}.get(cov_type)
    return model.fit(cov_type=cov_type, cov_kwds=options, use_t=True)


def ours(formula, data, weights=None, cov_type="nonrobust"):
    options = {"HAC": {"maxlags": 3}, "cluster": {"groups": data.index % 40}}.get(cov_type, {})
    return lc.ols(formula, data, weights=weights, cov_type=cov_type, **options)


def compare(formula, data, weights, cov_type):
    fit, peer = (make(formula, data, weights, cov_type) for make in (ours, theirs))
    for name in BY_TERM + BY_ROW:
        assert list(getattr(fit, name).index) == list(getattr(peer, name).index)
        agree(getattr(fit, name), getattr(peer, name))
    # With no intercept column but a constant in the span, statsmodels has no robust F.
    has_f = cov_type == "nonrobust" or "0 +" not in formula
    for name in BY_MODEL:
        if has_f or name not in ("fvalue", "f_pvalue"):
            agree(getattr(fit, name), getattr(peer, name))
    agree(fit.rse, peer.scale**0.5)
    agree(fit.conf_int(0.1), peer.conf_int(0.1))
    agree(fit.cov_params(), peer.cov_params())

    rows = fit.resid.index[:15]
    new_weights = None if weights is None else weights[rows]
    frame = peer.get_prediction(
        peer.model.exog[:15], weights=1.0 if weights is None else new_weights.to_numpy()
    ).summary_frame()
    if cov_type == "cluster":  # statsmodels' predictions forget that t has groups - 1 degrees
        reach = stats.t.ppf(0.975, peer.df_resid_inference) / stats.t.ppf(0.975, peer.df_resid)
        for name in frame.filter(like="_ci_"):
            frame[name] = frame["mean"] + reach * (frame[name] - frame["mean"])
    for interval, prefix in [("confidence", "mean"), ("prediction", "obs")]:
        columns = ["mean", f"{prefix}_ci_lower", f"{prefix}_ci_upper"]
        agree(fit.predict(data.loc[rows], interval, weights=new_weights), frame[columns])

    whitened = sm.OLS(peer.model.wendog, peer.model.wexog).fit().get_influence()
    h, internal = whitened.hat_matrix_diag, whitened.resid_studentized_internal
    external = internal * np.sqrt((peer.df_resid - 1) / (peer.df_resid - internal**2))
    expected = [h, external, whitened.cooks_distance[0], external * np.sqrt(h / (1 - h))]
    for column, values in zip(lc.influence(fit).to_numpy().T, expected, strict=True):
        agree(column, values)


@pytest.mark.parametrize("cov_type", COV_TYPES)
@pytest.mark.parametrize("name", BUNDLED)
def test_bundled_data(name, cov_type):
    compare(BUNDLED[name], lc.load(name), None, cov_type)


def random_table(seed, gaps):
    rng = np.random.default_rng(seed)
    n = rng.integers(80, 200)
    data = pd.DataFrame(rng.normal(size=(n, 3)), rng.permutation(n), ["x", "z", "y"])
    data["y"] += data["x"]
    data["g"], data["h"] = np.resize(list("abc"), n), np.resize(list("uv"), n)
    data["k"], data["w"] = np.resize([1, 2, 3, 4, 5], n), rng.uniform(0.2, 5, n)
    for name in ["x", "y", "g"] * gaps:
        data[name] = data[name].mask(rng.random(n) < 0.05)
    return data


@settings(derandomize=True, deadline=None, max_examples=120, database=None)
@given(
    st.integers(0, 10**6),
    st.sampled_from(FORMULAS),
    st.sampled_from(COV_TYPES),
    st.booleans(),
    st.booleans(),
)
def test_random_designs(seed, formula, cov_type, weighted, gaps):
    data = random_table(seed, gaps)
    compare(formula, data, data["w"][::-1] if weighted else None, cov_type)


def test_influence_beside_refitting_without_each_row():
    data = lc.load("engel")
    peer = sm.OLS.from_formula("foodexp ~ income", data).fit().get_influence().summary_frame()
    columns = ["hat_diag", "student_resid", "cooks_d", "dffits"]
    agree(lc.influence(lc.ols("foodexp ~ income", data)), peer[columns])


@pytest.mark.parametrize("cov_type", COV_TYPES)
@pytest.mark.parametrize("weighted", [False, True])
def test_f_test(cov_type, weighted):
    data = random_table(1, gaps=False)
    weights = data["w"] if weighted else None
    test = lc.f_test(ours("y ~ x", data, weights), ours("y ~ x + g + z", data, weights, cov_type))
    peer = theirs("y ~ x + g + z", data, weights, cov_type).f_test(np.eye(5)[2:])
    agree([test.statistic, test.pvalue, *test.df], [peer.fvalue, peer.pvalue, 3, peer.df_denom])


@pytest.mark.parametrize("intercept", [True, False])
def test_arrays(intercept):
    data = lc.load("boston")
    y, x = data.pop("medv").to_numpy(), data.to_numpy()
    fit = lc.ols_from_arrays(x, y, intercept=intercept)
    peer = sm.OLS(y, sm.add_constant(x) if intercept else x).fit()
    for name in BY_TERM + BY_ROW + BY_MODEL:
        agree(getattr(fit, name), getattr(peer, name))
    agree(fit.predict(x[:5]), peer.fittedvalues[:5])


def test_vif():
    predictors = lc.load("boston").drop(columns="medv")
    x = sm.add_constant(predictors).to_numpy()
    agree(lc.vif(predictors), [variance_inflation_factor(x, j) for j in range(1, 13)])


def test_generalised_vif_beside_its_determinants():
    formula, data = "body_mass_g ~ species + bill_length_mm + sex", lc.load("penguins")
    r = np.corrcoef(theirs(formula, data).model.exog[:, 1:].T)
    expected = np.linalg.det(r[:2, :2]) * np.linalg.det(r[2:, 2:]) / np.linalg.det(r)
    agree(lc.vif(lc.ols(formula, data))["species"], expected)


@pytest.mark.parametrize("alternative", ["two-sided", "less", "greater"])
def test_tests_of_a_mean(alternative):
    x = np.random.default_rng(0).normal(1, 2, 12)
    t, peer = lc.t_test(x, 0.5, alternative), stats.ttest_1samp(x, 0.5, alternative=alternative)
    agree([t.statistic, t.pvalue], [peer.statistic, peer.pvalue])
    below = stats.norm.cdf(x.mean(), 0.5, 2 / np.sqrt(12))
    p = {"less": below, "greater": 1 - below, "two-sided": 2 * min(below, 1 - below)}[alternative]
    agree(lc.z_test(x, 0.5, 2, alternative).pvalue, p)


def test_the_pairs_bootstrap_refits_each_resample():
    data = random_table(2, gaps=False)
    draws = lc.bootstrap(ours("y ~ x + g", data, data["w"]), n_resamples=5, seed=3).draws
    resamples = np.random.default_rng(3).integers(len(data), size=(5, len(data)))
    for draw, rows in zip(draws.to_numpy(), resamples, strict=True):
        resample = data.iloc[rows].reset_index(drop=True)
        agree(draw, theirs("y ~ x + g", resample, resample["w"]).params)


@pytest.mark.parametrize(("method", "cov_type"), [("residual", "nonrobust"), ("wild", "HC0")])
def test_the_fixed_design_bootstraps_reach_their_limits(method, cov_type):
    data = lc.load("engel")
    bse = lc.bootstrap(lc.ols("foodexp ~ income", data), 20_000, method).bse
    # 20,000 draws leave a standard error of 0.5%.
    np.testing.assert_allclose(bse, theirs("foodexp ~ income", data, None, cov_type).bse, rtol=0.02)
