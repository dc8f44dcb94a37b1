"""Checks, scores, figures and demos, as JupyterLab shows them and a screen reader is told them."""

import json
import os
import shutil
from contextlib import contextmanager

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from benchmarks.serving import running_course
from linreg_course.grading.notebook import parse_notebook, saved_results
from linreg_course.visuals.demos import demo, demo_names
from linreg_course.visuals.sliders import STILL

browser_api = pytest.importorskip("playwright.sync_api")
expect = browser_api.expect
pytestmark = pytest.mark.browser
PATIENCE_MS = 120_000
IMPORT = "import linreg_course as lc"


class Lab:
    """One notebook in a workspace, and a browser that opens it."""

    def __init__(self, page, folder):
        self.page, self.folder = page, folder
        self.path = folder / "mine.ipynb"
        self.outputs = page.locator(".jp-OutputArea")

    def write(self, *sources):
        kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
        cells = [new_code_cell(source) for source in sources]
        self.path.parent.mkdir(exist_ok=True)
        nbformat.write(new_notebook(cells=cells, metadata=kernel), self.path)

    @contextmanager
    def started(self):
        own = {f"JUPYTER_{kind}_DIR": self.folder.with_name(kind) for kind in ("DATA", "CONFIG")}
        with running_course(str(self.folder), env=os.environ | own) as address:
            self.page.goto(address.replace("/lab?", "/lab/tree/mine.ipynb?reset&"))
            self.ready()
            yield
            self.page.goto("about:blank")

    def ready(self):
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("| Idle")

    def choose(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def run(self, *cells):
        for cell in cells:
            self.page.locator(".jp-CodeCell .cm-content").nth(cell).press("Control+Enter")

    def save(self):
        expect(self.page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
        with self.page.expect_response(
            lambda response: response.request.method == "PUT" and "mine.ipynb" in response.url
        ):
            self.page.keyboard.press("Control+s")
        expect(self.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0)
        return parse_notebook(self.path.read_bytes(), self.path.name)

    def heard(self, role):
        """The nodes with this role in Chromium's accessibility tree, with the text under each."""
        tree = self.page.context.new_cdp_session(self.page).send("Accessibility.getFullAXTree")
        nodes = {node["nodeId"]: node for node in tree["nodes"]}

        def text(node):
            if node.get("role", {}).get("value") == "StaticText":
                return node["name"]["value"]
            return "".join(text(nodes[child]) for child in node["childIds"] if child in nodes)

        return [
            {"name": node["name"]["value"], "text": text(node)}
            | {"value": node.get("value", {}).get("value")}
            | {entry["name"]: entry["value"].get("value") for entry in node["properties"]}
            for node in nodes.values()
            if not node["ignored"] and node["role"]["value"] == role
        ]


@pytest.fixture
def lab(tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    with browser_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page(
            viewport={"width": 1280, "height": 3000}
        )
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        page.on("dialog", lambda dialog: dialog.accept())
        yield Lab(page, tmp_path / "course")


def test_a_check_above_a_hint_is_announced_and_saved_and_outlives_a_restart(lab):
    lab.write(
        IMPORT,
        'lc.check("simple.slope", 50.15)\nlc.hint("simple.slope")',
        'lc.check("simple.rse", 3)',
        "lc.score()",
    )
    with lab.started():
        lab.run(0, 1)
        expect(lab.outputs.nth(1)).to_contain_text("Hint 1")
        verdict, hint = (node["text"] for node in lab.heard("alert") if node["text"])
        assert verdict.startswith("✓ Correct. 1 point.")
        assert hint.startswith("Hint 1 of 2")
        saved = lab.save()
        assert saved_results(saved) == {"simple.slope": True}
        assert "alert" not in json.dumps(saved)

    with lab.started():
        lab.run(0, 2, 3)
        expect(lab.outputs.nth(3)).to_contain_text("For your whole total")
        expect(lab.outputs.nth(1)).to_contain_text("Correct")
        expect(lab.outputs.nth(3).locator("tr", has_text="simple.slope")).to_contain_text("not run")


def test_a_saved_demo_is_a_still_that_says_to_run_it(lab):
    def expect_a_still():
        expect(lab.outputs.nth(1)).to_contain_text(STILL)
        expect(lab.outputs.nth(1).locator(".jp-RenderedImage img")).to_be_visible()
        expect(lab.outputs.nth(1)).not_to_contain_text("widget")

    def expect_sliders():
        expect(lab.page.get_by_role("slider", name="slope")).to_be_visible()
        expect(lab.outputs.nth(1)).not_to_contain_text(STILL)
        expect(lab.outputs.nth(1).locator("img")).to_have_count(1)

    lab.write(IMPORT, 'lc.demo("fit_by_hand")', "1 + 1")
    with lab.started():
        lab.run(0, 1)
        expect_sliders()
        lab.save()
        expect_sliders()
        lab.run(1)
        expect(lab.page.locator(".jp-InputPrompt").nth(1)).to_have_text("[3]:")
        lab.save()  # the file differs from the page, which JupyterLab must not take for a conflict
        lab.page.reload()
        lab.ready()
        expect_a_still()
        lab.choose("Run", "Run All Cells")
        expect_sliders()
        lab.save()
    with lab.started():
        expect_a_still()


def test_a_screen_reader_is_told_of_figures_sliders_and_results(lab):
    alt = "From $5 to $9, a <b> is *not* _bold_ & `x` < 3."
    lab.write(
        f"{IMPORT}\nimport matplotlib.pyplot as plt\nlc.show(plt.figure(figsize=(2, 1)), {alt!r})",
        'lc.diagnose(lc.ols("mpg ~ horsepower", lc.load("auto")))',
        'lc.demo("defects")',
    )
    twin = demo("defects")
    with lab.started():
        lab.choose("Run", "Run All Cells")
        result = lab.outputs.nth(2).get_by_role("status")
        expect(result).to_have_text(twin.result)
        lab.page.get_by_role("slider", name="rows, n").press("ArrowRight")
        twin.inputs["n"].value = 300
        expect(result).to_have_text(twin.result)

        assert (twin.result, "polite") in [(n["text"], n["live"]) for n in lab.heard("status")]
        sliders = [(n["name"], n["valuemin"], n["value"]) for n in lab.heard("slider")]
        assert sliders == [("rows, n", 20, 300), ("sample", 1, 1)]
        expect(lab.page.get_by_role("slider").first).to_have_attribute("aria-valuetext", "300")
        assert "defect" in [node["name"] for node in lab.heard("combobox")]
        texts = [node["text"] for node in lab.heard("StaticText")]
        assert alt in texts
        assert any(text.startswith("Four plots: residuals") for text in texts)
        assert any(text.endswith(twin.alt) for text in texts)


def test_every_demo_fits_a_laptops_window(lab):
    lab.write(*(f"{IMPORT}\nlc.demo({name!r})" for name in demo_names()))
    lab.page.set_viewport_size({"width": 1280, "height": 720})
    with lab.started():
        room = lab.page.locator(".jp-WindowedPanel-outer:visible").bounding_box()["height"]
        heights = {}
        for number, name in enumerate(demo_names()):
            lab.run(number)
            shown = lab.outputs.nth(number).locator(".lc-demo")
            expect(shown.locator("img")).not_to_have_js_property("naturalHeight", 0)
            heights[name] = shown.bounding_box()["height"]
        assert {name: height for name, height in heights.items() if height > room - 40} == {}
