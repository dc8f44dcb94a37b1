"""Splitting the complete rows, by their positions, into training rows and test rows."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from tqdm import tqdm

from ..errors import InputError, check_count, counted
from ..formulas.design import Design

#: Each fold is a fit of its own, so a fold for each row takes a time that grows as their square.
MAX_FOLDS = 5_000

Split = tuple[np.ndarray, np.ndarray]


def split_rows(design: Design, folds: Any, seed: int, progress: bool) -> Iterable[Split]:
    """Each fold's training and test rows. `folds` is as for `cross_validate`."""
    n = len(design.y)
    if hasattr(folds, "get_n_splits"):
        count, splits = _from_splitter(design, folds)
    elif not isinstance(folds, str):
        check_count("seed", seed, 0, 2**32 - 1)
        check_count(f"With {counted(n, 'row')}, folds", folds, 2, n)
        count, splits = folds, _in_turn(np.random.RandomState(seed).permutation(n), folds)
    elif folds == "loo":
        count, splits = n, _in_turn(np.arange(n), n)
    else:
        raise InputError(f'folds is a number, "loo" or a scikit-learn splitter, not {folds!r}.')
    if count > MAX_FOLDS:
        raise InputError(
            f"That takes {count:,} fits, and the limit is {MAX_FOLDS:,}. "
            "With so many rows, folds=10 gives nearly the same answer."
        )
    return tqdm(splits, total=count, unit="fold", disable=not progress)


def _in_turn(order: np.ndarray, folds: int) -> Iterator[Split]:
    for test in np.array_split(order, folds):
        yield np.delete(np.arange(len(order)), test), np.sort(test)


def _from_splitter(design: Design, splitter: Any) -> tuple[int, Iterable[Split]]:
    n = len(design.y)
    try:
        if hasattr(splitter, "test_fold") and len(splitter.test_fold) != n:
            raise ValueError("it lists another number of rows")
        count = splitter.get_n_splits(design.x, design.y)
        splits = list(splitter.split(design.x, design.y)) if count <= MAX_FOLDS else []
        if not all(len(train) and len(test) for train, test in splits):
            raise ValueError("a fold has no training rows or no test rows")
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError(
            f"folds cannot split the {counted(n, 'complete row')}: {str(error).rstrip('.')}. "
            "To hold out whole groups, use PredefinedSplit with a fold number for each row."
        ) from None
    return count, splits
