import subprocess
import sys
import tomllib
from pathlib import Path

import yaml

import linreg_course as lc

ROOT = Path(__file__).parents[1]


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_the_conda_environment_matches_pyproject():
    project = tomllib.loads(read("pyproject.toml"))
    wanted = {*project["project"]["dependencies"], *project["dependency-groups"]["test"]}
    *from_conda, from_pip = yaml.safe_load(read("environment.yml"))["dependencies"]
    listed = {
        name.replace("matplotlib-base", "matplotlib") for name in from_conda + from_pip["pip"]
    }
    assert listed - {"python=3.13", "pip", "-e ."} == wanted


def test_editors_and_the_reference_know_every_public_name():
    for name in lc.__all__:
        assert getattr(lc, name).__doc__
        assert f"import {name} as {name}\n" in read("linreg_course/__init__.py")
        assert f"linreg_course.{name}\n" in read("docs/reference.md")


def test_no_two_modules_share_a_name():
    names = [path.stem for path in (ROOT / "linreg_course").rglob("[!_]*.py")]
    assert sorted(names) == sorted(set(names))


def test_the_import_and_the_help_load_nothing_heavy():
    code = "import sys, linreg_course.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], encoding="utf-8").split()
    assert not {"numpy", "pandas", "matplotlib", "nbformat"} & set(loaded)
