"""What must hold without any peer."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import linreg_course as lc

FORMULA = "Sales ~ Price * ShelveLoc + poly(Age, 2) + center(Income)"


@pytest.fixture
def shops():
    return lc.load("carseats")


def test_row_order_changes_nothing(shops):
    fit, shuffled = (
        lc.ols(FORMULA, d, cov_type="HC3") for d in (shops, shops.sample(frac=1, random_state=0))
    )
    assert_allclose(shuffled.coefficients(), fit.coefficients(), rtol=1e-9)
    assert_allclose(lc.influence(shuffled).sort_index(), lc.influence(fit), rtol=1e-8)


@pytest.mark.parametrize("unit", [1e-100, 1e-8, 1e8, 1e100])
@pytest.mark.parametrize("column", ["Price", "Age", "Sales"])
def test_units_change_no_test(shops, column, unit):
    fit, rescaled = (
        lc.ols(FORMULA, d) for d in (shops, shops.assign(**{column: shops[column] * unit}))
    )
    assert_allclose(rescaled.tvalues, fit.tvalues, rtol=1e-8)
    assert_allclose(lc.vif(rescaled), lc.vif(fit), rtol=1e-8)
    assert lc.diagnose(rescaled).table.equals(lc.diagnose(fit).table)


def test_a_large_offset_costs_no_slope(shops):
    moved = lc.ols("Sales ~ Price", shops.assign(Price=shops["Price"] + 1_700_000_000))
    assert_allclose(moved.tvalues["Price"], lc.ols("Sales ~ Price", shops).tvalues["Price"])


@pytest.mark.parametrize(
    "coding",
    [
        "0 + ShelveLoc",
        "C(ShelveLoc, Sum)",
        "C(ShelveLoc, Poly, levels=['Bad', 'Medium', 'Good'])",
        "C(ShelveLoc, Treatment('Good'))",
    ],
)
@pytest.mark.filterwarnings("ignore:A prediction interval assumes")
def test_equivalent_codings_give_one_model(shops, coding):
    fit, recoded = (
        lc.ols(f"Sales ~ {term} + Price", shops, cov_type="HC1") for term in ("ShelveLoc", coding)
    )
    assert_allclose(recoded.predict(shops, "prediction"), fit.predict(shops, "prediction"))
    assert_allclose(
        [recoded.rsquared, recoded.fvalue, recoded.aic], [fit.rsquared, fit.fvalue, fit.aic]
    )


def test_intervals_cover_at_their_rate():
    rng, repeats = np.random.default_rng(0), 1500
    x, new = np.linspace(0, 1, 8), pd.DataFrame({"x": [0.9]})
    hits = np.zeros(3)
    for _ in range(repeats):
        fit = lc.ols("y ~ x", pd.DataFrame({"x": x, "y": 1 + 2 * x + rng.normal(size=8)}))
        bounds = [
            fit.conf_int(0.1),
            *(fit.predict(new, kind, 0.1) for kind in ("confidence", "prediction")),
        ]
        truths = [2, 2.8, 2.8 + rng.normal()]
        hits += [
            b["lower"].iloc[-1] < t < b["upper"].iloc[-1]
            for b, t in zip(bounds, truths, strict=True)
        ]
    assert_allclose(hits / repeats, 0.9, atol=4 * np.sqrt(0.9 * 0.1 / repeats))


def test_an_ill_conditioned_polynomial_keeps_its_digits():
    """Seventh differences are orthogonal to every quintic, so the coefficients are exactly 1."""
    x = np.arange(24)
    noise = np.tile([1, -7, 21, -35, 35, -21, 7, -1], 3)
    data = pd.DataFrame({"x": x, "y": sum(x**k for k in range(6)) + noise})
    fit = lc.ols("y ~ x + " + " + ".join(f"I(x**{k})" for k in range(2, 6)), data)
    assert_allclose(fit.params, 1, rtol=1e-7)
    assert_allclose(fit.ssr, noise @ noise, rtol=1e-9)


def test_nothing_is_changed_and_nothing_is_shared(shops):
    before = shops.copy()
    fit = lc.ols("Sales ~ Price", shops, weights=shops["Age"])
    assert shops.equals(before)
    residuals = lc.ols("Sales ~ Price", before, weights="Age").resid
    shops.loc[:, ["Sales", "Price", "Age"]] = 1
    assert fit.resid.equals(residuals)
    assert lc.bootstrap(fit, 20).draws.equals(lc.bootstrap(fit, 20).draws)
