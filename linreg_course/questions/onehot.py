"""Questions on one-hot encoding."""

from functools import cache

import numpy as np
import pandas as pd

from ..data.bundled import load
from ..grading import Choice, Function, Mistake, Number
from ..regression.ols import Fit, ols, ols_from_arrays
from ..regression.significance import f_test
from ..regression.vif import vif

FACTORS = ["species", "island", "sex"]
FLIPPER = "flipper_length_mm ~ species + sex"
FLIPPER_BY_ISLAND = f"{FLIPPER} + island"


@cache
def _birds() -> pd.DataFrame:
    return load("penguins").dropna()


@cache
def _fit(formula: str) -> Fit:
    return ols(formula, _birds())


def _dummies(factors: list[str], drop_first: bool = True) -> pd.DataFrame:
    return pd.get_dummies(_birds()[factors], drop_first=drop_first, dtype=float)


def _gentoo_over_chinstrap(terms: str) -> float:
    b = _fit(f"body_mass_g ~ {terms}").params
    return b["species[T.Gentoo]"] - b["species[T.Chinstrap]"]


def _labels(rng: np.random.Generator) -> tuple[np.ndarray, list[str]]:
    """Levels in no particular order, and labels among which one level does not occur."""
    levels = rng.permutation(["north", "south", "east", "west", "centre"]).tolist()
    present = np.delete(levels, rng.integers(len(levels)))
    return rng.permutation(np.tile(present, 2)), levels


def _indicators(labels: np.ndarray, levels: list[str]) -> np.ndarray:
    return np.column_stack([labels == level for level in levels]).astype(int)


def _bill_r2(intercept: bool, about_mean: bool = True) -> float:
    y = _birds()["bill_length_mm"]
    fit = ols_from_arrays(
        _dummies(["species", "sex"]).join(_birds()["bill_depth_mm"]), y, intercept=intercept
    )
    return 1 - fit.ssr / np.sum((y - about_mean * y.mean()) ** 2)


def _island_gvif() -> float:
    return vif(_fit(FLIPPER_BY_ISLAND))["island"]


QUESTIONS = [
    Number(
        "onehot.columns",
        "n_coefficients",
        right=lambda: 2 + _dummies(FACTORS).shape[1],
        decimals=0,
        hints=[
            "`nunique()` counts the levels of each column.",
            "Each factor has one level that needs no column. Do not forget the intercept.",
        ],
        mistakes=[
            Mistake(
                lambda: 2 + _dummies(FACTORS, drop_first=False).shape[1],
                "An indicator for every level, beside an intercept, is the dummy trap.",
            ),
            Mistake(
                lambda: 1 + _dummies(FACTORS).shape[1],
                "One short. Have you counted both the intercept and the flipper?",
            ),
            Mistake(
                lambda: 2 + len(FACTORS),
                "That is one for each predictor, but a factor can take several columns.",
            ),
        ],
        takeaway="The intercept stands for all three reference levels at once.",
    ),
    Number(
        "onehot.difference",
        "gentoo_gap",
        right=lambda: _gentoo_over_chinstrap("species + sex"),
        decimals=0,
        hints=[
            "Which species has no coefficient? The other two are measured from it.",
            "Subtract one coefficient from another, or choose the reference with `Treatment`.",
        ],
        mistakes=[
            Mistake(
                lambda: _fit("body_mass_g ~ species + sex").params["species[T.Gentoo]"],
                "That compares Gentoos with the reference level. Which species is that?",
            ),
            Mistake(
                lambda: _gentoo_over_chinstrap("species"),
                "That is the gap between the plain means. Put `sex` in the model too.",
            ),
            Mistake(
                lambda: -_gentoo_over_chinstrap("species + sex"),
                "The sign is backwards. Gentoos are the heavier birds.",
            ),
        ],
        takeaway="A difference between two levels is the same whichever is the reference.",
    ),
    Function(
        "onehot.encode",
        "encode",
        right=lambda labels, levels: _indicators(labels, levels[1:]),
        inputs=_labels,
        points=2,
        hints=[
            "Let `levels` decide the columns, whatever happens to be in `labels`.",
            "`labels == level` is one column. Stack those for every level but the first.",
        ],
        mistakes=[
            Mistake(_indicators, "You kept every level. The reference gets no column."),
            Mistake(
                lambda labels, levels: _indicators(labels, sorted(set(labels))[1:]),
                "Your columns come from the labels that happen to occur, as with `get_dummies`. "
                "New rows need the columns of the training rows: use `levels`.",
            ),
            Mistake(
                lambda labels, levels: _indicators(labels, sorted(levels)[1:]),
                "You sorted the levels. Keep them in the order given.",
            ),
            Mistake(
                lambda labels, levels: _indicators(labels, levels[:-1]),
                "You dropped the last level. The reference is the first.",
            ),
        ],
        takeaway="`OneHotEncoder` works in the same way: `fit` remembers the levels.",
    ),
    Number(
        "onehot.mend",
        "bill_r2",
        right=lambda: _bill_r2(intercept=True),
        decimals=3,
        points=2,
        hints=[
            "What does the flawed model have in place of the levels that were dropped?",
            "Refit with `sm.add_constant`, or with a formula.",
        ],
        mistakes=[
            Mistake(
                lambda: _bill_r2(intercept=False, about_mean=False),
                "That is the uncentred R², which measures the model against predicting zero. "
                "Dropping a level needs an intercept.",
            ),
            Mistake(
                lambda: _bill_r2(intercept=False),
                "That R² is measured in the usual way, but the model still lacks its intercept.",
            ),
            Mistake(
                lambda: _fit("bill_length_mm ~ species + sex + bill_depth_mm").rsquared_adj,
                "The model is right, but that is its adjusted R².",
            ),
        ],
        takeaway="A lower R², and a better fit: compare the two values of RSS.",
    ),
    Choice(
        "onehot.trap",
        "trap",
        right="d",
        hints=[
            "Add up the two `Married` columns, and compare the result with `const`.",
            "Refit without `Married_No`. Which numbers, or differences of numbers, are as before?",
        ],
        mistakes=[
            Mistake(
                "a",
                "More debt than whom? With every level and an intercept, a dummy's own coefficient "
                "and p-value mean nothing.",
            ),
            Mistake(
                "b",
                "Both p-values belong to an arbitrary solution, and neither tests a difference. "
                "Drop one level and test it.",
            ),
            Mistake(
                "c",
                "Not all is lost. Refit with one level dropped, and compare the income rows.",
            ),
        ],
        takeaway="Differences within the factor, and the other slopes, are unchanged by the trap.",
    ),
    Number(
        "onehot.gvif",
        "island_gvif",
        right=_island_gvif,
        decimals=2,
        hints=[
            "The island's two indicators are one set of columns, and species and sex the other.",
            "Use the lesson's three determinants, or give a fit from `lc.ols` to `lc.vif`.",
        ],
        mistakes=[
            Mistake(
                lambda: vif(_dummies(FACTORS))["island_Dream"],
                "That is the VIF of Dream's indicator alone, which depends on the reference.",
            ),
            Mistake(
                lambda: vif(_dummies(FACTORS))["island_Torgersen"],
                "That is the VIF of Torgersen's indicator alone. Take the two together.",
            ),
            Mistake(
                lambda: np.sqrt(_island_gvif()),
                "You have taken a root, as for the rules of 5 and 10. Give the GVIF itself.",
            ),
            Mistake(
                lambda: _island_gvif() ** 0.25,
                "That is the root that goes with a standard error. Take no root at all.",
            ),
        ],
        takeaway="Island and species overlap: only the Adelies live on all three.",
    ),
    Number(
        "onehot.whole_factor",
        "island_p",
        right=lambda: f_test(_fit(FLIPPER), _fit(FLIPPER_BY_ISLAND)).pvalue,
        decimals=3,
        points=2,
        labels=["pvalue|p"],
        hints=[
            "Compare the model with one that lacks all of the island's columns.",
            "Give two fits from `lc.ols` to `lc.f_test`, or use `anova_lm` with `typ=2`.",
        ],
        mistakes=[
            Mistake(
                lambda: _fit(FLIPPER_BY_ISLAND).pvalues["island[T.Torgersen]"],
                "That tests one pair of islands, Torgersen against Biscoe. Test all three at once.",
            ),
            Mistake(
                lambda: _fit(FLIPPER_BY_ISLAND).pvalues["island[T.Dream]"],
                "That tests only Dream against Biscoe. One test should cover all three islands.",
            ),
            Mistake(
                lambda: _fit("flipper_length_mm ~ island").f_pvalue,
                "That tests the whole model, or the island before species is allowed for. "
                "Compare two fits that differ only by the island.",
            ),
            Mistake(
                lambda: f_test(_fit(FLIPPER), _fit(FLIPPER_BY_ISLAND)).statistic,
                "The test is right, but that is its F statistic. Give the p-value.",
            ),
        ],
        takeaway="This p-value is the same whichever island is the reference.",
    ),
    Choice(
        "onehot.verdict",
        "verdict",
        right="b",
        hints=[
            "Refit with Dream as the reference, and look at the island rows again.",
            "Question 7's test answers the study's question. One of three pairs can stand out by "
            "chance, so use Torgersen's interval only to see how large a difference could be.",
        ],
        mistakes=[
            Mistake(
                "a",
                "That pair was picked out after looking, and with Dream as the reference no row "
                "would have stood out. What did the test of the whole factor say?",
            ),
            Mistake(
                "c",
                "Not significant is not the same as no difference. Look at the upper end of "
                "Torgersen's interval: how large could a difference be?",
            ),
            Mistake(
                "d",
                "That merges Dream with whichever island is the reference, on the strength of the "
                "same data. The p-value that follows would be too small.",
            ),
        ],
        takeaway=(
            "One pair's interval can leave out zero when F is not significant, since three pairs "
            "give three chances. Report the test of the whole factor, and the intervals beside it."
        ),
    ),
]
