"""Whose file is which."""

import io
import shutil
import zipfile

import pytest

from nlc_course.grading.naming import owner
from nlc_course.grading.roster import Student
from nlc_course.grading.submissions import collect
from tests.coursework.kit import as_bytes, hand_in, released, seed

CLASS = [
    Student("007", "Student One"),
    Student("7", "Twö, Student B."),
    Student("31", "Student Twin"),
    Student("32", "Student Twin"),
    Student("ab_1", "Student Five", lms_id="900"),
]


@pytest.mark.parametrize(
    ("path", "id"),
    [
        ("007/hw1.ipynb", "007"),
        ("download/7/work/Untitled (1).ipynb", "7"),
        ("AB_1.ipynb", "ab_1"),
        ("07/hw1.ipynb", None),
        ("onestudent_4411_98001_hw1.ipynb", "007"),
        ("onestudent_LATE_4411_98001_hw1_2_3_final-1.ipynb", "007"),
        ("twöstudentb_31_98001_hw1.ipynb", "7"),  # Canvas's number is not the roster's 31
        ("twinstudent_32_98001_hw1.ipynb", "32"),
        ("twinstudent_4411_98001_hw1.ipynb", None),
        ("nickname_900_98001_hw1.ipynb", "ab_1"),
        ("nickname_31_98001_hw1.ipynb", "31"),
        ("anon_aB3x9_98001_hw1.ipynb", None),
        ("Student One_31_assignsubmission_file/hw1.ipynb", "007"),
        ("Student B. Two_55_assignsubmission_file_/a/hw1.ipynb", "7"),
        ("Student One_55_assignsubmission_file_hw1.ipynb", "007"),
        ("Participant_31_assignsubmission_file/007.ipynb", None),
        ("Participant_900_assignsubmission_file/hw1.ipynb", "ab_1"),
    ],
)
def test_a_file_goes_to_its_student_or_to_no_one(path, id):
    assert getattr(owner(path, CLASS), "id", None) == id


@pytest.mark.parametrize("zipped", [False, True])
def test_duplicates_strays_and_litter(tmp_path, zipped):
    folder, inner = tmp_path / "in", io.BytesIO()
    with zipfile.ZipFile(inner, "w") as archive:
        archive.writestr("../hw1.ipynb", as_bytes(released("hw1", "7")))
    newer = released("hw1", "32")
    newer.metadata.nlc["format"] = 2
    for path, content in {
        "onestudent_1_9_hw1.ipynb": released("hw1", "007"),
        "onestudent_1_10_hw1-1.ipynb": released("hw1", "007"),
        "7/work.zip": inner.getvalue(),
        "7/.ipynb_checkpoints/hw1-checkpoint.ipynb": released("hw1", "7"),
        "__MACOSX/._x": b"",
        "31/hw1.ipynb": released("hw2", "31"),
        "32/hw1.ipynb": newer,
        "ab_1/hw1.ipynb": released("hw1", "ab_1", secret=1),
        "stranger.ipynb": b"{}",
    }.items():
        hand_in(folder, path, content)
    if zipped:
        folder = tmp_path / shutil.make_archive(folder, "zip", folder)
    found, unmatched = collect(folder, CLASS, "hw1", seed("hw1").fingerprint)
    assert unmatched == ["Unmatched file: stranger.ipynb"]
    assert [s.notebook is not None for s in found] == [True, True, False, False, False]
    assert [" ".join(s.notes) for s in found] == [
        "Duplicate files: took onestudent_1_10_hw1-1.ipynb, and not onestudent_1_9_hw1.ipynb.",
        "",
        "31/hw1.ipynb is a notebook of 'hw2'.",
        "32/hw1.ipynb has format 2, and this nlc reads up to 1. Update nlc.",
        "ab_1/hw1.ipynb was released with a different secret.",
    ]
