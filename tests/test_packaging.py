"""The two installs are described twice, and must agree."""

import configparser
import re

import pytest

from crossling_ner.stack import EXTRAS
from tests.paths import ROOT

tomllib = pytest.importorskip("tomllib")

FULL = configparser.ConfigParser()
FULL.read(ROOT / "setup.cfg", encoding="utf-8")
LITE = tomllib.loads((ROOT / "lite/pyproject.toml").read_text("utf-8"))


def name_of(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_the_full_install_has_all_that_the_lite_one_has():
    assert set(LITE["project"]["dependencies"]) <= set(
        FULL["options"]["install_requires"].split("\n")
    )
    data = FULL["options.package_data"]["crossling_ner"].split()
    assert LITE["tool"]["setuptools"]["package-data"]["crossling_ner"] == data


def test_each_of_its_libraries_has_a_pinned_version():
    pinned = map(name_of, (ROOT / "constraints.txt").read_text("utf-8").splitlines()[1:])
    wanted = {name_of(each) for each in LITE["project"]["dependencies"] if "win32" not in each}
    assert wanted <= set(pinned)


def test_every_file_of_the_package_is_shipped():
    package = ROOT / "crossling_ner"
    patterns = ["**/*.py", *LITE["tool"]["setuptools"]["package-data"]["crossling_ner"]]
    shipped = {path for pattern in patterns for path in package.glob(pattern)}
    files = {path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc"}
    assert not {path for path in files - shipped if "__pycache__" not in path.parts}


def test_both_carry_the_notice():
    """A licence file must lie in its own project's folder."""
    assert (ROOT / "lite/NOTICE").read_bytes() == (ROOT / "NOTICE").read_bytes()


@pytest.mark.parametrize("extra", EXTRAS)
def test_the_advice_to_install_an_extra_names_all_of_it(extra):
    lite = LITE["project"]["optional-dependencies"].get(extra)
    required = lite or FULL["options.extras_require"][extra].split()
    assert EXTRAS[extra].split() == sorted(map(name_of, required))
