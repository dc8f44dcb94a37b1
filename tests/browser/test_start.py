"""``start`` as a real server, among the user's own settings and beside another ``start``."""

import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psutil
import pytest
from jupyter_server.auth import passwd

from benchmarks.serving import COMMAND, running_course
from linreg_course.learner.workspace import FIRST_PAGE

browser_api = pytest.importorskip("playwright.sync_api")
expect = browser_api.expect
pytestmark = pytest.mark.browser
PATIENCE_MS = 120_000


@pytest.fixture
def env(tmp_path):
    names = ("JUPYTER_DATA_DIR", "JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR")
    for name in names:
        (tmp_path / name).mkdir()
    return os.environ | {name: str(tmp_path / name) for name in names}


@pytest.fixture
def page():
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    with browser_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=browser).new_page()
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        yield page


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()


def saves_layout_with(lesson, request):
    if request.method != "PUT" or "/api/workspaces/" not in request.url:
        return False
    return lesson in request.post_data_json["data"]["layout-restorer:data"]["main"]["current"]


def test_starts_share_one_server_until_it_is_killed(tmp_path, env):
    with ExitStack() as stack, ThreadPoolExecutor() as pool:
        starts = [running_course(cwd=tmp_path, env=env) for _ in range(2)]
        first, second = pool.map(stack.enter_context, starts)
        assert first == second

        port = re.search(r":(\d+)/", first)[1]
        opener = f'"{sys.executable}" -c "import sys; print(sys.argv[1])" %s'
        third = subprocess.check_output(
            [COMMAND, "start", "--port", port],
            cwd=tmp_path / "my-course" / "notebooks",
            env=env | {"BROWSER": opener},
            encoding="utf-8",
        )
        assert first in third
        server = psutil.Process(int(re.search(r"jpserver-(\d+)-open.html", third)[1]))
        assert psutil.Process() in server.parents()
        server.kill()
    with running_course(cwd=tmp_path, env=env) as address:
        assert address != first


def test_each_course_reopens_at_the_lesson_that_was_left_open(tmp_path, env, page):
    title = page.locator(".jp-mod-current.lm-TabBar-tab")
    with running_course("first", cwd=tmp_path, env=env) as address:
        page.goto(address)
        expect(title).to_contain_text("00_start_here")
        with page.expect_response(lambda reply: saves_layout_with("03_bootstrap", reply.request)):
            page.locator(".jp-DirListing-itemText", has_text="03_bootstrap").dblclick()
        page.goto("about:blank")
    for folder, lesson in [("second", "00_start_here"), ("first", "03_bootstrap")]:
        with running_course(folder, cwd=tmp_path, env=env) as address:
            page.goto(address)
            expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
            expect(title).to_contain_text(lesson)
            page.goto("about:blank")


def test_a_password_and_another_root_folder(tmp_path, env, page):
    elsewhere = {"root_dir": str(tmp_path), "preferred_dir": env["JUPYTER_DATA_DIR"]}
    settings = {
        "IdentityProvider": {"hashed_password": passwd("secret", "sha256")},
        "FileContentsManager": elsewhere,
        "AsyncLargeFileManager": elsewhere,
    }
    config = tmp_path / "JUPYTER_CONFIG_DIR" / "jupyter_server_config.json"
    config.write_text(json.dumps(settings), encoding="utf-8")
    with running_course(cwd=tmp_path, env=env) as address:
        page.goto(address)
        page.locator("#password_input").fill("secret")
        page.keyboard.press("Enter")
        expect(page.locator(".jp-RenderedMarkdown h1").first).to_be_visible()


def test_a_sitting_warns_only_of_a_notebook_that_is_not_the_courses(tmp_path, env, page):
    course, printed = tmp_path / "my-course", []
    with running_course(cwd=tmp_path, env=env, printed=printed) as address:
        page.goto(address)
        expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
        choose(page, "Kernel", "Restart Kernel and Run All Cells…")
        page.locator(".jp-Dialog .jp-mod-accept").click()
        expect(page.locator(".jp-mod-current.lm-TabBar-tab")).to_have_class(re.compile("dirty"))
        with page.expect_response(
            lambda reply: reply.request.method == "PUT" and FIRST_PAGE in reply.url
        ):
            choose(page, "File", "Save Notebook")
        choose(page, "File", "Save and Export Notebook As")
        expect(page.locator(".lm-Menu-itemLabel", has_text="HTML").first).to_be_visible()

        def trusted(name):
            reply = page.request.get(address.replace("/lab?", f"/api/contents/{name}?"))
            cells = reply.json()["content"]["cells"]
            return all(cell["metadata"]["trusted"] for cell in cells if "outputs" in cell)

        altered = "solutions/02_simple_regression.ipynb"
        notebook = json.loads((course / altered).read_bytes())
        notebook["cells"][0]["source"] = "From a stranger"
        (course / altered).write_text(json.dumps(notebook), encoding="utf-8")
        assert trusted(FIRST_PAGE)
        assert trusted("exercises/02_simple_regression.ipynb")
        assert not trusted(altered)
    assert not [line for line in printed if "eavesdropping" in line or "websocket" in line]
    assert re.findall(r"Notebook (\S+) is not trusted", "".join(printed)) == [altered]


@pytest.mark.skipif(sys.platform == "win32", reason="sets a Unix shell")
def test_progress_in_jupyterlabs_terminal(tmp_path, env, page):
    """With no environment activated, as when the command is given by its path."""
    config = tmp_path / "JUPYTER_CONFIG_DIR" / "jupyter_server_config.json"
    shell = {"ServerApp": {"terminado_settings": {"shell_command": ["/bin/sh"]}}}
    config.write_text(json.dumps(shell), encoding="utf-8")
    with running_course(cwd=tmp_path, env=env | {"PATH": os.defpath}) as address:
        page.goto(address)
        expect(page.locator("#jp-main-statusbar")).to_contain_text("| Idle")
        choose(page, "File", "New")
        with page.expect_websocket(lambda socket: "terminals" in socket.url) as terminal:
            page.locator(".lm-Menu-itemLabel").get_by_text("Terminal", exact=True).click()
        page.locator(".xterm-helper-textarea").press_sequentially("linreg-course progress")
        ends = re.compile("Total|Error|not found")
        with terminal.value.expect_event("framereceived", lambda text: ends.search(text)) as frame:
            page.keyboard.press("Enter")
        assert "Total" in frame.value
