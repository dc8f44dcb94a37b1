"""Cross-validation against scikit-learn, and against fitting every fold afresh."""

import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection as sk
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, SplineTransformer, StandardScaler

import linreg_course as lc

pytestmark = pytest.mark.filterwarnings("error", "ignore:Extrapolating")

SHUFFLED = sk.KFold(10, shuffle=True, random_state=0)


@pytest.fixture
def credit():
    return lc.load("credit").head(60)


def sklearn_mse(transformer, data, folds):
    model = make_pipeline(transformer, LinearRegression())
    scoring = "neg_mean_squared_error"
    return -sk.cross_val_score(model, data, data["Balance"], cv=folds, scoring=scoring)


@pytest.mark.parametrize(
    ("options", "splitter"),
    [
        ({}, SHUFFLED),
        ({"folds": 7, "seed": 3}, sk.KFold(7, shuffle=True, random_state=3)),
        ({"folds": "loo"}, sk.LeaveOneOut()),
        (None, sk.TimeSeriesSplit(2)),
        (None, sk.ShuffleSplit(4, train_size=0.6, test_size=0.2, random_state=0)),
        (None, sk.PredefinedSplit(np.arange(60) % 4 - 1)),
    ],
)
def test_equals_a_pipeline(credit, options, splitter):
    columns = (StandardScaler(), ["Income", "Limit"]), (OneHotEncoder(drop="first"), ["Ethnicity"])
    expected = sklearn_mse(make_column_transformer(*columns), credit, splitter)
    options = {"folds": splitter} if options is None else options
    result = lc.cross_validate("Balance ~ Income + Limit + Ethnicity", credit, **options)
    np.testing.assert_allclose(result.fold_mse, expected, rtol=1e-8)
    assert result.mse == pytest.approx(expected.mean())
    assert result.se == pytest.approx(expected.std(ddof=1) / len(expected) ** 0.5)


def test_knots_are_learnt_inside_the_fold(credit):
    spline = SplineTransformer(4, knots="quantile", extrapolation="continue", include_bias=False)
    expected = sklearn_mse(make_column_transformer((spline, ["Income"])), credit, SHUFFLED)
    result = lc.cross_validate("Balance ~ bs(Income, df=5)", credit)
    np.testing.assert_allclose(result.fold_mse, expected, rtol=1e-7)


@pytest.mark.parametrize(
    "terms",
    [
        "1",
        "0 + Income + Student",
        "poly(Income, 3) + scale(Limit) * Married",
        "0 + center(Income)",
        "center(Income):center(Age)",
        "Age + center(Income):Age",
        "I(center(Income)**2)",
        "poly(abs(center(Income)), 2)",
        "C(center(Income) > 0) + Age",
    ],
)
def test_equals_fitting_each_fold_afresh(credit, terms):
    formula, expected = f"Balance ~ {terms}", []
    for train, test in SHUFFLED.split(credit):
        predicted = lc.ols(formula, credit.iloc[train]).predict(credit.iloc[test])
        expected.append(((credit["Balance"].iloc[test] - predicted) ** 2).mean())
    np.testing.assert_allclose(lc.cross_validate(formula, credit).fold_mse, expected, rtol=1e-8)


def test_a_row_of_leverage_near_one_is_refitted():
    d = pd.DataFrame({"x": [1, 2, 3, 4, 5, 1e8], "y": [2, 1, 4, 3, 6, 5]})
    error = 5 - np.polyval(np.polyfit(d.x[:5], d.y[:5], 1), 1e8)
    assert lc.cross_validate("y ~ x", d, "loo").fold_mse[5] == pytest.approx(error**2, rel=1e-9)


def test_incomplete_rows_go_before_the_split(credit):
    gappy = credit.assign(Age=credit["Age"].where(credit.index > 4))
    with pytest.warns(lc.DataWarning, match="Dropped 5"):
        result = lc.cross_validate("Balance ~ Age", gappy)
    assert result.mse == lc.cross_validate("Balance ~ Age", credit[5:]).mse


@pytest.mark.parametrize("folds", [5, "loo"])
@pytest.mark.parametrize("rare", ["Aa", "Zz"])
def test_a_level_that_one_fold_holds_is_named(credit, folds, rare):
    credit.loc[7, "Ethnicity"] = rare
    with pytest.raises(lc.InputError, match=f"level '{rare}' of 'Ethnicity'"):
        lc.cross_validate("Balance ~ Ethnicity", credit, folds)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 61}, "60 rows.*from 2 to 60"),
        ({"folds": 1}, "from 2 to 60"),
        ({"folds": 2.5}, "whole number"),
        ({"folds": "LOOCV"}, '"loo"'),
        ({"folds": sk.KFold(61)}, "60 complete rows"),
        ({"folds": sk.KFold}, "cannot split"),
        ({"folds": sk.GroupKFold(3)}, "PredefinedSplit"),
        ({"folds": sk.PredefinedSplit(np.arange(61) % 3)}, "number of rows"),
        ({"folds": sk.ShuffleSplit(train_size=2, random_state=0)}, "held out.*only 2 rows"),
        ({"seed": -1}, "seed"),
    ],
)
def test_refusals(credit, options, message):
    with pytest.raises(lc.InputError, match=message):
        lc.cross_validate("Balance ~ Income + Age", credit, **options)


def test_display_and_progress(capsys):
    result = lc.cross_validate("medv ~ lstat", lc.load("boston"), progress=True)
    assert "10/10" in capsys.readouterr().err
    assert f"Mean squared error {result.mse:.2f}" in repr(result)
