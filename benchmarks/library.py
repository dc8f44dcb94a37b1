"""The library beside its peers: each function at its target and, if `wide`, at other shapes.

A row is a function that takes `wide` and yields results. Both sides always return the same
outputs, since a `Fit` computes nothing until it is asked.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import stats

import linreg_course as lc

from . import peers
from .harness import Result, compare

Results = Iterator[Result]
Shape = tuple[int, int] | str
SHAPES = [(50, 2), (1_000, 200), (10_000, 20), (100_000, 20), (1_000_000, 2), (20_000, 200)]
LOOP = "statsmodels loop"


def table(shape: Shape) -> pd.DataFrame:
    """Boston, or so many rows and correlated predictors. The response is y."""
    if isinstance(shape, str):
        return lc.load("boston").rename(columns={"medv": "y"})
    (n, p), rng = shape, np.random.default_rng(0)
    x = rng.normal(size=(n, p)) + rng.normal(size=(n, 1)) / 2
    y = x[:, :5].sum(axis=1) + rng.normal(size=n)
    return pd.DataFrame(x, columns=[f"x{j}" for j in range(p)]).assign(y=y)


def with_factors(n: int) -> pd.DataFrame:
    """Also text columns of 3 and 20 levels, positive numbers w, and a column with gaps."""
    rng = np.random.default_rng(1)
    levels, cells = np.array([f"level {letter}" for letter in ascii_lowercase]), rng.permutation(n)
    g, h = levels[cells % 3], levels[cells % 20]
    gappy = np.where(rng.random(n) < 0.05, np.nan, rng.normal(size=n))
    return table((n, 3)).assign(g=g, h=h, w=rng.uniform(1, 3, n), gappy=gappy)


def cases(*shapes: Shape) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """A label, the formula with every predictor, and the data."""
    for shape in shapes:
        data = table(shape)
        label = shape if isinstance(shape, str) else f"{shape[0]:,} x {shape[1]}"
        yield label, f"y ~ {' + '.join(data.columns.drop('y'))}", data


def _large(data: pd.DataFrame) -> bool:
    return data.size > 100_000


def _fit(label: str, formula: str, data: pd.DataFrame, target: float, **options) -> Result:
    def estimates(ols) -> tuple:
        fit = ols(formula, data, **options)
        return fit.params, fit.pvalues

    ours, theirs = partial(estimates, lc.ols), partial(estimates, peers.ols)
    return compare(f"`ols`, {label}", ours, "statsmodels", theirs, target, memory=_large(data))


def ols(wide: bool) -> Results:
    for label, formula, data in cases((200, 3), "Boston", (700_000, 27), *SHAPES * wide):
        yield _fit(label, formula, data, 4 if data.size > 1e7 else 2)
    for n in [400, *[10_000, 200_000] * wide]:
        data = with_factors(n)
        formulas = ["y ~ x0 * g", "y ~ x0 + h", "y ~ x0 + I(x0**2) + np.log(w)"]
        for formula in formulas + ["y ~ x0 + gappy", "y ~ g * h", "y ~ C(h) + center(x0)"] * wide:
            yield _fit(f"`{formula}`, {n:,} rows", formula, data, 2 if n == 400 else 1)
    for label, formula, data in cases(*[(200, 3), (200_000, 20)] * wide):
        yield _fit(f"weights, {label}", formula, data, 1, weights=1 + data["x0"] ** 2)
        yield _fit(f"HC1, {label}", formula, data, 1, cov_type="HC1")
        yield _fit(f"HC3, {label}", formula, data, 1, cov_type="HC3")
        yield _fit(f"HAC, {label}", formula, data, 1, cov_type="HAC", maxlags=4)


def arrays(wide: bool) -> Results:
    tools = {"statsmodels": peers.arrays_by_statsmodels, "scikit-learn": peers.arrays_by_sklearn}

    def race(label: str, x: np.ndarray, y: np.ndarray) -> Result:
        work, target = f"`ols_from_arrays`, {label}", 2 if x.size > 1e7 else None
        ours, memory = lambda: lc.ols_from_arrays(x, y).params, x.size > 100_000
        results = [
            compare(work, ours, name, partial(tool, x, y), target, memory=memory)
            for name, tool in tools.items()
        ]
        return min(results, key=lambda result: result.theirs)

    for label, _, data in cases((200, 3), (700_000, 27), *SHAPES * wide):
        yield race(label, *map(np.ascontiguousarray, peers.split(data)))


def _after_fit(work: str, case: tuple, ours, peer: str, theirs, target=1.0, **options) -> Result:
    """Time what is done to a fit. Neither side keeps what an earlier call worked out."""
    label, formula, data = case
    fit, other = lc.ols(formula, data), peers.ols(formula, data)
    kept = dict(other._cache)

    def our_turn():
        return ours(replace(fit, solution=replace(fit.solution)))

    def their_turn():
        other._cache.clear()
        other._cache.update(kept)
        return theirs(other)

    options.setdefault("memory", _large(data))
    return compare(f"{work}, {label}", our_turn, peer, their_turn, target, **options)


def bootstrap(wide: bool) -> Results:
    def race(case: tuple, count: int, method: str) -> Result:
        return _after_fit(
            f"`bootstrap`, {count:,} {method} resamples",
            case,
            lambda fit: lc.bootstrap(fit, count, method).bse,
            LOOP,
            lambda fit: peers.bootstrap(fit, count, method),
            5 if case[0] == "Boston" else 1,
            tolerance=5 / count**0.5,  # five standard errors of the difference
            memory=True,
        )

    methods = ["pairs", *["residual", "wild"] * wide]
    sizes = [("Boston", 1000), *[((50, 2), 1000), ((1_000, 100), 200), ((50_000, 10), 100)] * wide]
    for (shape, count), method in product(sizes, methods):
        yield race(*cases(shape), count, method)


def vif(wide: bool) -> Results:
    for label, _, data in cases("Boston", *[(50, 2), (1_000, 100), (100_000, 10)] * wide):
        x = data.drop(columns="y")
        ours, theirs = partial(lc.vif, x), partial(peers.vif, x)
        target = 10 if label == "Boston" else 1
        yield compare(f"`vif`, {label}", ours, "`variance_inflation_factor`", theirs, target)


def influence(wide: bool) -> Results:
    work = "`influence`"
    yield _after_fit(work, *cases("Boston"), lc.influence, "`summary_frame`", peers.influence, 100)
    for case in cases(*SHAPES * wide):
        yield _after_fit(
            work,
            case,
            lambda fit: lc.influence(fit)["cooks_distance"].to_numpy(),
            "`cooks_distance` alone",
            peers.cooks_distance,
            None,
        )


def cross_validate(wide: bool) -> Results:
    def race(folds: int | str, label: str, formula: str, data: pd.DataFrame) -> Result:
        return compare(
            f"`cross_validate`, folds={folds}, {label}",
            lambda: lc.cross_validate(formula, data, folds).mse,
            "`cross_val_score`",
            lambda: peers.cross_validate(data, folds),
            100 if folds == "loo" else 1,
            memory=_large(data),
        )

    yield race("loo", *next(cases("Boston")))
    yield from (race(10, *case) for case in cases(*SHAPES * wide))


def selection(wide: bool) -> Results:
    def race(direction: str, label: str, formula: str, data: pd.DataFrame, on="arrays") -> Result:
        return compare(
            f"`stepwise`, {direction} by BIC, {label}",
            lambda: set(lc.stepwise(formula, data, direction).terms),
            f"{LOOP} on {on}",
            lambda: peers.stepwise(data, direction, on),
            20 if on == "formulas" else None,
        )

    def exhaustive(label: str, formula: str, data: pd.DataFrame) -> Result:
        ours, theirs = lambda: set(lc.best_subset(formula, data).terms), peers.best_subset
        return compare(f"`best_subset`, {label}", ours, LOOP, partial(theirs, data), 1)

    yield from (race("forward", *next(cases("Boston")), on) for on in ("formulas", "arrays"))
    if wide:
        yield from (race("forward", *case) for case in cases((50, 2), (1_000, 200), (50_000, 10)))
        yield from (race("backward", *case) for case in cases("Boston", (500, 50)))
        yield from (exhaustive(*case) for case in cases((50, 2), "Boston"))


def tune_penalty(wide: bool) -> Results:
    def race(penalty: str, scaler: str, count: int, case: tuple) -> Result:
        label, formula, data = case
        alphas = np.geomspace(1e-3, 1e3 if penalty == "ridge" else 1, count)
        return compare(
            f"`tune_penalty`, {penalty}, {scaler}, {count} alphas, {label}",
            lambda: lc.tune_penalty(formula, data, penalty, alphas, scaler).scores,
            "`Pipeline`",
            lambda: peers.tune_penalty(data, penalty, scaler, alphas),
            30 if count == 100 else 1,
            tolerance=1e-2,  # scikit-learn stops the lasso's iterations early
        )

    for penalty in ("ridge", "lasso"):
        for scaler in ("standard", "minmax"):
            yield race(penalty, scaler, 100, *cases("Boston"))
        for case in cases(*[(50, 2), (1_000, 200), (50_000, 20)] * wide):
            yield race(penalty, "standard", 10, case)


def inference(wide: bool) -> Results:
    """The functions that have no target of their own."""

    def races(case: tuple) -> Results:
        label, formula, data = case
        columns, short = ["mean", "obs_ci_lower", "obs_ci_upper"], formula.rpartition(" + ")[0]
        smaller, their_smaller = lc.ols(short, data), peers.ols(short, data)
        sides = {
            "`predict`": (lambda fit: fit.predict(data), lambda fit: fit.predict(data)),
            "`predict` with intervals": (
                lambda fit: fit.predict(data, "prediction"),
                lambda fit: fit.get_prediction(data).summary_frame()[columns],
            ),
            "`diagnose`": (
                lambda fit: _largest_distance(lc.diagnose(fit).table),
                lambda fit: round(peers.diagnose(fit), 2),
            ),
        }
        for work, (ours, theirs) in sides.items():
            yield _after_fit(work, case, ours, "statsmodels", theirs)
        yield _after_fit(
            "`f_test`",
            case,
            lambda fit: lc.f_test(smaller, fit).statistic,
            "`compare_f_test`, which checks no nesting",
            lambda fit: fit.compare_f_test(their_smaller)[0],
            None,
        )
        prior, y = lc.Prior(sd=1, sigma=1), data["y"]
        yield compare(
            f"`bayes`, {label}",
            lambda: lc.bayes(formula, data, prior).params.iloc[1:],
            "`BayesianRidge`",
            lambda: peers.bayes(data),
            1,
        )
        ours, theirs = lambda: lc.t_test(y, 0).pvalue, lambda: stats.ttest_1samp(y, 0).pvalue
        yield compare(f"`t_test`, {label}", ours, "SciPy", theirs, 1)

    for case in cases(*SHAPES * wide):
        yield from races(case)


def _largest_distance(diagnosis: pd.DataFrame) -> float:
    return float(diagnosis.loc["influence", "evidence"].split()[5].rstrip(","))


def read_table(wide: bool) -> Results:
    """pandas is told the file's format, and checks nothing."""
    european = {"sep": ";", "decimal": ","}
    with TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for n in [200, 20_000, 500_000] * wide:
            mixed = with_factors(n).round(4).assign(count=np.arange(n) % 97)
            files = {
                "numbers": (table((n, 8)).round(4), {}),
                "text and gaps": (mixed, {}),
                "decimal commas": (mixed, european),
                "a name for each row": (mixed.assign(name=[f"case {i}" for i in range(n)]), {}),
            }
            for kind, (data, layout) in files.items():
                data.to_csv(path, index=False, **layout)
                ours, theirs = partial(lc.read_table, path), partial(pd.read_csv, path, **layout)
                yield compare(f"`read_table`, {kind}, {n:,} rows", ours, "`read_csv`", theirs)
        if wide:
            with_factors(2_000).to_excel(path := path.with_suffix(".xlsx"), index=False)
            ours, theirs = partial(lc.read_table, path), partial(pd.read_excel, path)
            yield compare("`read_table`, xlsx, 2,000 rows", ours, "`read_excel`", theirs)
