"""What a learner or a teacher waits for."""

import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from io import StringIO
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import ipywidgets
import nbformat
from IPython.core.pylabtools import print_figure
from matplotlib.figure import Figure
from playwright.sync_api import Browser, Page, sync_playwright

import linreg_course as lc
from linreg_course.authoring import refresh
from linreg_course.data.bundled import MATERIAL
from linreg_course.questions import topics
from linreg_course.visuals.demos import demo_names
from linreg_course.visuals.display import course_style
from linreg_course.visuals.sliders import Demo

from .grading import time_grading
from .harness import Result, medians, seconds
from .serving import COMMAND, running_course

Results = Iterator[Result]

_CHECK_EACH = """
import sys, time, linreg_course as lc, matplotlib.pyplot, pandas
from linreg_course.questions import questions_on
start = time.perf_counter()
for question in questions_on(sys.argv[1]):
    lc.check(question.id, -1.234)  # a wrong answer is also compared with each known mistake
    print(time.perf_counter() - start, question.id)
    start = time.perf_counter()
"""
_COUNT_FRAMES = """image => {
    window.frameTimes = [];
    new MutationObserver(() => frameTimes.push(Date.now() / 1000))
        .observe(image, {attributeFilter: ["src"]});
}"""


def _python(*arguments: str) -> str:
    return subprocess.check_output([sys.executable, "-c", *arguments], encoding="utf-8")


def startup(wide: bool) -> Results:
    """Each in a new process."""
    boston = f"pandas.read_csv({str(MATERIAL / 'datasets' / 'boston.csv')!r})"
    imports, helps, theirs = medians(
        partial(_python, "import linreg_course"),
        partial(subprocess.check_output, [COMMAND, "--help"]),
        partial(_python, "import statsmodels.api"),
        least=3,
    )
    yield Result("`import linreg_course`", imports, "`import statsmodels.api`", theirs, 4)
    yield Result("`linreg-course --help`", helps, "`import statsmodels.api`", theirs, 4)
    for formula in ("medv ~ lstat", "medv ~ np.log(lstat) + C(chas)"):
        fit = f"m.ols({formula!r}, {boston})"
        script = "import pandas, numpy as np, {} as m; print({}.pvalues)".format
        ours, theirs = medians(
            partial(_python, script("linreg_course", fit)),
            partial(_python, script("statsmodels.formula.api", f"{fit}.fit()")),
            least=3,
        )
        yield Result(f"a first fit, `{formula}`", ours, "statsmodels", theirs, 1)


def checks(wide: bool) -> Results:
    """Each topic's slowest first check, in a new process that has pandas and pyplot."""
    slowest = []
    for topic in topics():
        lines = map(str.split, _python(_CHECK_EACH, topic).splitlines())
        slowest.append(max((float(taken), name) for taken, name in lines))
    for taken, name in sorted(slowest, reverse=True)[: None if wide else 3]:
        yield Result(f"a first `check`, {name}", taken)


def _positions(demo: Demo) -> tuple[str, list]:
    """The demo's first slider, and where it starts and ends."""
    sliders = (name for name, c in demo.inputs.items() if not isinstance(c, ipywidgets.Dropdown))
    control = demo.inputs[name := next(sliders, next(iter(demo.inputs)))]
    ends = control.options if hasattr(control, "options") else [control.min, control.max]
    return name, [next(end for end in reversed(ends) if end != control.value), control.value]


def _redraw(name: str) -> Result:
    """The peer draws the same frame on a new figure, and renders it as the inline backend does."""
    demo, plain = lc.demo(name), lc.demo(name)
    moved, values = _positions(demo)
    controls, frames = plain.controls(), []

    def new_figure(**settings: object) -> None:
        with course_style():
            plain.setup(figure := Figure(figsize=plain.size))
            plain.draw(**settings)
            if any(axes.get_legend_handles_labels()[0] for axes in figure.axes):
                figure.legend(loc="outside lower center", ncols=4)
            print_figure(figure)
        frames.append(settings)

    def mover(control: ipywidgets.ValueWidget):
        positions = cycle(values)
        return lambda: setattr(control, "value", next(positions))

    with redirect_stdout(StringIO()) as printed:
        ipywidgets.interactive(new_figure, **controls)
        ours, theirs = medians(mover(demo.inputs[moved]), mover(controls[moved]), least=4)
    if len(frames) < 4:  # interact shows an error and carries on
        raise RuntimeError(printed.getvalue())
    return Result(f"a redraw, {name}", ours, "`interact`", theirs, 2.5)


def demos(wide: bool) -> Results:
    results = sorted(map(_redraw, demo_names()), key=lambda result: result.theirs / result.ours)
    yield from results if wide else [results[0], results[len(results) // 2], results[-1]]


def _drag(page: Page, address: str, name: str) -> Result:
    """Drag a slider to and fro, and see how long the picture goes on changing after that."""
    page.goto(f"{address.replace('/lab?', f'/lab/tree/{name}.ipynb?')}&reset")
    page.locator("#jp-main-statusbar", has_text="| Idle").wait_for()
    page.locator(".cm-content", has_text="lc.demo").press("Shift+Enter")
    page.locator("img.widget-image").evaluate(_COUNT_FRAMES)
    track = page.locator(".noUi-base").first.bounding_box()
    page.locator(".noUi-handle").first.hover()
    page.mouse.down()
    for step in range(120):
        page.mouse.move(track["x"] + track["width"] * abs(step % 60 - 30) / 30, track["y"])
    released = time.time()
    page.mouse.up()
    page.wait_for_function("frameTimes.length && Date.now() / 1000 - frameTimes.at(-1) > 2")
    frames = page.evaluate("frameTimes")
    late = sum(frame > released for frame in frames)
    work = f"the last frame after a drag, {name} ({late} of {len(frames)} frames came after it)"
    return Result(work, max(frames[-1] - released, 0))


def _first_page(chromium: Browser) -> float:
    """A first start, in a new folder, and a browser with nothing cached."""
    with TemporaryDirectory() as folder, chromium.new_page() as page:
        start = time.perf_counter()
        with running_course(folder) as address:
            page.goto(address)
            page.locator(".jp-RenderedMarkdown h1").first.wait_for()
            return time.perf_counter() - start


def browser(wide: bool) -> Results:
    names = demo_names() if wide else ["fit_by_hand", "plane"]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        for name in names:
            cell = nbformat.v4.new_code_cell(f"import linreg_course as lc\nlc.demo({name!r})")
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            notebook = nbformat.v4.new_notebook(cells=[cell], metadata=kernel)
            nbformat.write(notebook, Path(folder, f"{name}.ipynb"))
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        starts = [_first_page(chromium) for _ in range(5)]
        yield Result("`start`, until the first page shows", median(starts))
        page = chromium.new_page()
        page.set_default_timeout(120_000)
        with running_course(folder) as address:
            for name in names:
                yield _drag(page, address, name)


def lessons(wide: bool) -> Results:
    for path in sorted((MATERIAL / "notebooks").glob("*.ipynb")):
        run = partial(refresh.run, refresh.read(path), path)
        yield Result(f"top to bottom, {path.stem}", seconds(run))


def grading(wide: bool) -> Results:
    ours, theirs = time_grading(40)
    yield Result("`grade`, 40 submissions", ours, "`nbgrader autograde`", theirs, 15)
