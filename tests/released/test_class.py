"""A class that began with an earlier release goes on. make.py tells how its files were made."""

import tarfile
from pathlib import Path

import pytest

from nlc_course.cli import main
from tests.coursework.kit import NAMES, full_marks, table


@pytest.fixture(autouse=True)
def in_the_instructors_folder(tmp_path, monkeypatch):
    with tarfile.open(Path(__file__).parent / "6a810ee/class.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)


def nlc(line):
    assert main(["coursework", *line.split(), "--secret", "secret.json"]) == 0


@pytest.mark.parametrize("name", NAMES)
def test_its_handouts_are_graded(name):
    for assignment in NAMES:  # the second student did nothing
        Path(f"handouts/ab8/{assignment}.ipynb").replace(f"solved/ab8/{assignment}.ipynb")
    nlc(f"grade {name} solved --roster roster.csv --out new")
    solved, blank = table(Path("new/gradebook.csv"))
    assert {q: float(solved[q]) for q in full_marks(name)} == full_marks(name)
    assert (blank["status"], blank["total"]) == ("graded", "0")


def test_its_marks_are_kept():
    (before, _) = table(Path("grades/gradebook.csv"))
    nlc("grade hw1 solved --roster roster.csv --out grades")
    (after, _) = table(Path("grades/gradebook.csv"))
    assert (after["q9"], after["total"]) == (before["q9"], before["total"]) == ("6.5", "90.5")


@pytest.mark.parametrize("name", NAMES)
def test_a_late_enrolment_joins_its_handouts(name):
    before = {path: path.read_bytes() for path in Path("handouts").rglob("*.ipynb")}
    with Path("roster.csv").open("a") as roster:
        roster.write("late,Student Three\n")
    nlc(f"release {name} --roster roster.csv --out handouts")
    nlc(f"release {name} --out handouts")
    assert set(Path("handouts").rglob("*.ipynb")) == {*before, Path(f"handouts/late/{name}.ipynb")}
    assert {path: path.read_bytes() for path in before} == before
