"""Releasing, the secret, and the stored formats."""

import hashlib
import json
import shutil
import subprocess
import sys

import nbformat
import pytest

from nlc_course.cli import main
from nlc_course.grading import batch, handout, marking, master
from tests.coursework import kit
from tests.coursework.kit import NAMES, STORED, full_marks, graded, load, variants


@pytest.fixture
def nlc(tmp_path, monkeypatch, capsys):
    """Run a command, and return its error message."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NLC_SECRET_FILE", "private/secret.json")
    monkeypatch.setattr(master, "load", lambda name, folder: load(name))
    (tmp_path / "roster.csv").write_text("id,name\n007,Student One\n8,Student Two\n")

    def run(line):
        failed = main(["coursework", *line.split()])
        message = capsys.readouterr().err
        assert bool(failed) == bool(message)
        return message

    return run


def test_the_secret_is_made_once_and_a_release_can_be_repeated(nlc, tmp_path):
    assert not nlc("release hw1 --roster roster.csv --out out")
    secret, notebook = tmp_path / "private/secret.json", tmp_path / "out/007/hw1.ipynb"
    before = secret.read_bytes(), notebook.read_bytes()
    assert not nlc("release hw1 --roster roster.csv --out out")
    assert not nlc("release hw1 --out out")
    assert (secret.read_bytes(), notebook.read_bytes()) == before
    assert sys.platform == "win32" or secret.stat().st_mode & 0o077 == 0
    written = {p.relative_to(tmp_path).as_posix() for p in tmp_path.glob("out/**/*.*")}
    assert written == {"out/007/hw1.ipynb", "out/8/hw1.ipynb", "out/hw1.ipynb"}

    notebook.write_text("my work")
    assert "exists and differs" in nlc("release hw1 --roster roster.csv --out out")
    assert notebook.read_text() == "my work"


def test_the_secret_stays_out_of_the_handouts_and_out_of_git(nlc, tmp_path):
    assert "Keep the two apart" in nlc("release hw1 --out out --secret out/secret.json")
    subprocess.run(["git", "init", "-q", "repository"], check=True)
    assert "git repository" in nlc("release hw1 --out out --secret repository/a/secret.json")
    assert not list(tmp_path.rglob("secret.json"))


def test_grading_stops_without_the_right_secret(nlc, tmp_path):
    nlc("release hw1 --roster roster.csv --out out")
    nlc("release hw1 --out elsewhere --secret other.json")
    (tmp_path / "damaged.json").write_text("{")
    (tmp_path / "newer.json").write_text('{"format": 2}')
    grade = "grade hw1 out --roster roster.csv --out grades --secret"
    assert "There is no secret" in nlc(f"{grade} absent.json")
    assert "different secret" in nlc(f"{grade} other.json")
    assert "damaged" in nlc(f"{grade} damaged.json")
    assert "Update nlc" in nlc(f"{grade} newer.json")
    assert "among the submissions" in nlc("grade hw1 out --roster roster.csv --out out/grades")
    assert not (tmp_path / "grades").exists() and not (tmp_path / "absent.json").exists()


def test_a_folder_of_grades_serves_one_assignment_and_one_secret(tmp_path):
    shutil.copy(STORED / "grading.json", tmp_path)
    batch.claim(tmp_path, load("hw1"), kit.seed("hw1"))
    with pytest.raises(ValueError, match="another assignment"):
        batch.claim(tmp_path, load("hw2"), kit.seed("hw2"))
    with pytest.raises(ValueError, match="different secret"):
        batch.claim(tmp_path, load("hw1"), kit.seed("hw1", secret=1))


def test_a_question_with_only_hidden_tests_is_refused(tmp_path):
    notebook = nbformat.read(load("hw1").path, 4)
    notebook.cells = [c for c in notebook.cells if not c.source.startswith("def test_normalizer")]
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    with pytest.raises(ValueError, match="q2 must have a public check"):
        master.load("mine", tmp_path)


# The files in format_1 are never made again: they stand for what classes already hold.
def test_a_notebook_of_format_1_still_earns_its_marks():
    notebook = json.loads((STORED / "notebook.json").read_bytes())
    assert notebook["metadata"]["nlc"]["fingerprint"] == kit.seed("hw1").fingerprint
    assert graded("hw1", notebook).points == full_marks("hw1")


@pytest.mark.parametrize("name", NAMES)
def test_an_id_still_gets_the_data_of_format_1(name):
    digest = hashlib.sha256(handout.packed(variants(name).given("007")).encode()).hexdigest()
    assert digest == json.loads((STORED / "data.json").read_bytes())[name]


def test_results_and_marks_of_format_1_still_open_and_newer_ones_are_refused(tmp_path):
    assert batch.read_result(STORED / "result.json")[1].points == full_marks("hw1")
    assert marking.read(STORED, load("hw1"))["007", "q9"].mark == 6.5
    (tmp_path / "newer.json").write_text('{"format": 2}')
    with pytest.raises(ValueError, match="format 2, and this nlc reads up to 1"):
        batch.read_result(tmp_path / "newer.json")
