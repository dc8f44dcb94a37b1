"""A formula gives the model that its writer meant, or advice that gives it when pasted."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import linreg_course as lc

pytestmark = pytest.mark.filterwarnings("error", "ignore:Dropped 1 of")

RNG = np.random.default_rng(1)
D = pd.DataFrame(RNG.uniform(1, 5, (120, 3)), columns=["y", "x", "z"]).assign(
    g=np.resize(list("pqr"), 120), lift=RNG.random(120) < 0.5, pool=RNG.random(120) < 0.5
)
DAYS = pd.Series(pd.date_range("2021-01-05", periods=120, freq="3D"))


def refusal(formula, data=D):
    with pytest.raises(lc.InputError) as caught:
        lc.ols(formula, data)
    return str(caught.value)


def same_model(fit, other):
    assert fit.df_resid == other.df_resid
    assert_allclose(fit.fittedvalues, other.fittedvalues)


@pytest.mark.parametrize(
    "terms",
    ["0 + lift", "lift:x", "lift + lift:x", "0 + lift * x", "lift:g", "z + I(x > 3):z", "x:lift:g"],
)
def test_a_lone_truth_value_is_a_category(terms):
    fit = lc.ols(f"y ~ {terms}", D)
    same_model(fit, smf.ols(f"y ~ {terms}", D).fit())
    assert_allclose(fit.predict(D[:1]), fit.fittedvalues[:1])


def test_a_broken_stick_is_fitted_although_its_category_would_be_singular():
    same_model(lc.ols("y ~ x + I(x > 3):I(x - 3)", D), lc.ols("y ~ x + np.maximum(x, 3)", D))


def test_dummies_do_not_settle_another_truth_value():
    assert "'lift'" in refusal("y ~ x:(g_p + g_q + g_r) + lift:z", pd.get_dummies(D))


@pytest.mark.parametrize("select", [lc.stepwise, lc.best_subset])
def test_a_chosen_model_reads_its_dummies_as_the_search_did(select):
    data = pd.get_dummies(D.assign(y=D.y + 9 * D.x * (D.g == "q")))
    assert list(select("y ~ (g_p + g_q + g_r):x", data).fit.params.index) == ["Intercept", "g_q:x"]


@pytest.mark.parametrize("style", ["%Y/%m/%d %I:%M:%S %p GMT+1", "%a %b %d %H:%M:%S %Y", "%d%b%Y"])
def test_timestamps_are_not_levels(style):
    assert "holds dates" in refusal("y ~ v", D.assign(v=DAYS.dt.strftime(style)))


def test_truth_values_keep_short_names():
    assert list(lc.ols("y ~ lift * x", D).params.index) == ["Intercept", "lift", "x", "lift:x"]
    names = ["Intercept", "lift", "lift[False]:x", "lift[True]:x"]
    assert list(lc.ols("y ~ lift + lift:x", D).params.index) == names


def test_several_truth_values_are_refused_only_if_two_models_could_be_meant():
    same_model(lc.ols("y ~ lift * pool", D), smf.ols("y ~ lift * pool", D).fit())
    same_model(lc.ols("y ~ x:(g_p + g_q + g_r)", pd.get_dummies(D)), lc.ols("y ~ x:g", D))
    category, number = re.findall(r"[CI]\(.*?\)", refusal("y ~ pool + lift:x"))
    same_model(lc.ols(f"y ~ pool + {category}:x", D), smf.ols("y ~ pool + lift:x", D).fit())
    as_numbers = smf.ols("y ~ pool + lift:x", D.astype({"lift": int})).fit()
    same_model(lc.ols(f"y ~ pool + {number}:x", D), as_numbers)


@pytest.mark.parametrize(
    ("term", "meant"),
    [
        ("x^(1/3)", D.x ** (1 / 3)),
        ("x**-1", 1 / D.x),
        ("x^0.5", D.x**0.5),
        ("(x + z)**0.5", (D.x + D.z) ** 0.5),
        ("(x - 1)^2", (D.x - 1) ** 2),
        ("log(x)^2", np.log(D.x) ** 2),
        ("x/(z + 1)", D.x / (D.z + 1)),
        ("x*x", D.x**2),
        ("x > z", 1.0 * (D.x > D.z)),
    ],
)
def test_advice_on_arithmetic_works_when_pasted(term, meant):
    advised = re.search(r"I\(.*?\)(?=\.$| or)", refusal(f"y ~ {term}"))[0]
    same_model(lc.ols(f"y ~ {advised}", D), lc.ols_from_arrays(meant, D.y))


def test_advice_on_a_caret_keeps_the_brackets():
    advised = re.search(r"Write (.*)\.$", refusal("I(y^(1/2)) ~ I(x^(z - 1))"))[1]
    same_model(lc.ols(advised, D), lc.ols_from_arrays(D.x ** (D.z - 1), D.y**0.5))


@pytest.mark.parametrize(
    ("column", "meant"),
    [
        *((days, DAYS.index) for days in (DAYS, DAYS.dt.date, DAYS - DAYS[0])),
        *((days, DAYS.index) for days in (DAYS.dt.tz_localize("UTC"), DAYS.dt.to_period("D"))),
        *(
            (DAYS.dt.strftime(style), DAYS.index)
            for style in (
                "%Y-%m-%d",
                "%d/%m/%Y",
                "%m/%d/%Y",
                "%d-%b-%Y",
                "%B %d, %Y",
                "%a %d %b %Y",
            )
        ),
        (D.x.astype(str), D.x),
        (D.x.astype(str).mask(D.index == 3, "?"), D.x.mask(D.index == 3)),
        *((D.g.mask(D.index == 3, slip), D.g) for slip in ("P", " p", "p.", "ｐ")),
    ],
)
def test_advice_on_a_column_works_when_pasted(column, meant):
    data = D.assign(v=column)
    exec(re.search("`(.*)`", refusal("y ~ v", data))[1], {"data": data, "pd": pd})
    same_model(lc.ols("y ~ v", data), lc.ols("y ~ v", D.assign(v=meant)))


@pytest.mark.parametrize(
    "style",
    [
        "{}m²",
        "{} €/m2",
        "usd {}",
        "{} sq ft",
        "{} km/h",
        "{}.5°C",
        "€ {}",
        "{} €",
        "CHF {}.50",
        "US${}M",
        "{}%",
        "-{} kg",
    ],
)
def test_quantities_are_not_levels(style):
    data = D.assign(v=[style.format(i % 9 + 1) for i in D.index])
    assert "Remove the units" in refusal("y ~ v", data)
    assert len(lc.ols("y ~ C(v)", data).params) == 9
    assert len(lc.ols("y ~ v", data.astype({"v": "category"})).params) == 9


@pytest.mark.parametrize(
    "labels",
    [
        *("Q1,Q2,Q3", "18-24,25-34,35+", "Lot 1,Lot 2,Lot 3", "A+,A-,A", "4th,5th,6th", "2WD,4WD"),
        *(
            "1980s,1990s,2000s",
            "$0-$9,$10-$19,$20+",
            "May,June,July",
            "1a,2a,3a,1b,2b,3b",
            "2019-20,2020-21",
        ),
        *("<5,5 to 9,>9", "1 - poor,2 - fair,3 - good", "C,C++,C#", "2020Q1,2020Q2,2020Q3"),
    ],
)
def test_ordinary_labels_stay_levels(labels):
    data = D.assign(v=np.resize(labels.split(","), len(D)))
    same_model(lc.ols("y ~ v", data), smf.ols("y ~ v", data).fit())


@pytest.mark.parametrize("name", ["z", "`z`", "Q('z')", 'Q("z")', "(z)"])
def test_a_minus_removes_a_column_however_it_is_written(name):
    same_model(lc.ols(f"y ~ . - {name}", D[["y", "x", "z"]]), lc.ols("y ~ x", D))


def test_a_dot_leaves_out_what_the_response_uses():
    assert list(lc.ols("scale(y) ~ .", D[["y", "x"]]).params.index) == ["Intercept", "x"]
