"""What is past a limit is refused before the memory for it is taken."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import linreg_course as lc

ROWS = np.arange(500_000)
LARGE = pd.DataFrame({"y": ROWS % 7, "x": ROWS / 10, "a": ROWS % 900, "b": ROWS % 899})


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lc.ols("y ~ C(a) * C(b)", LARGE[:20_000]), r"'C\(a\):C\(b\)' alone"),
        (lambda: lc.ols("y ~ C(x)", LARGE[:20_000]), "20,000 levels"),
        (lambda: lc.ols("y ~ bs(x, df=1000)", LARGE), "limits"),
        (lambda: lc.ols("y ~ cr(x, 1000)", LARGE), "limits"),
        (lambda: lc.ols("y ~ poly(x, 6000)", LARGE[:20_000]), "limits"),
        (lambda: lc.ols("y ~ C(a)", LARGE[:1_000]).predict(LARGE), "limits"),
        (lambda: lc.tune_penalty("y ~ x", LARGE[:20_000], folds="loo"), "folds=10"),
        (lambda: lc.cross_validate("y ~ bs(x, df=4)", LARGE[:20_000], "loo"), "folds=10"),
    ],
)
def test_refused_in_little_memory(call, message):
    tracemalloc.start()
    try:
        with pytest.raises(lc.InputError, match=message):
            call()
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()


def test_leaving_one_out_of_a_plain_model_has_no_limit():
    assert len(lc.cross_validate("y ~ x", LARGE, "loo").fold_mse) == len(LARGE)
