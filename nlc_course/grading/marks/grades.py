"""A student's grade: the tests' points, and then the instructor's word."""

from dataclasses import dataclass

from nlc_course.grading.authoring.master import Assignment
from nlc_course.grading.intake.submissions import Submission
from nlc_course.grading.marks.marking import LATE, Sheet
from nlc_course.grading.running.job import Result


@dataclass(frozen=True)
class Grade:
    submission: Submission
    result: Result | None
    tested: dict[str, float]
    typed: dict[str, float]
    comments: dict[str, str]  # by question, and for LATE
    attention: dict[str, str]
    penalty: float
    late: bool

    @property
    def points(self) -> dict[str, float]:
        return self.tested | self.typed

    @property
    def total(self) -> float | None:
        return round(sum(self.points.values()) - self.penalty, 2) if self.points else None

    @property
    def out_of(self) -> float:
        return sum(self.submission.outline.points.values())

    @property
    def unmarked(self) -> list[str]:
        """The questions that still need a mark: written ones, and any that no test reached."""
        asked = self.submission.outline.points if self.result or self.points else {}
        return [question for question in asked if question not in self.points]

    @property
    def is_final(self) -> bool:
        return self.total is not None and not self.unmarked

    @property
    def status(self) -> str:
        if self.result:
            return "timed out" if self.result.timed_out else "graded"
        return "unreadable" if self.submission.file else "missing"

    @property
    def notes(self) -> list[str]:
        notes = list(self.submission.notes)
        if self.result:
            notes += self.result.stops
            for cell, error in list(self.result.errors.items())[:1]:
                notes.append(f"First error, in {cell.lower()}: {error.rstrip('.')}.")
        for question, mark in self.typed.items():
            if question not in self.submission.outline.written:
                was = (
                    f" The tests gave {self.tested[question]:g}." if question in self.tested else ""
                )
                notes.append(f"{question} is set to {mark:g} by hand.{was}")
        return notes + [f"{question}: {text}" for question, text in self.attention.items()]


def tested_points(
    assignment: Assignment, asked: dict[str, float], result: Result
) -> dict[str, float]:
    """In proportion to what each question was worth in the student's handout."""
    return {
        q.name: round(result.points[q.name] * (asked[q.name] / q.points if q.points else 0), 2)
        for q in assignment.questions
        if q.name in result.points and q.name in asked
    }


def grade_of(
    assignment: Assignment, submission: Submission, result: Result | None, sheet: Sheet
) -> Grade:
    id, asked = submission.student.id, submission.outline.points
    tested = tested_points(assignment, asked, result) if result else {}
    typed, said = sheet.marks(submission), {q: sheet.typed(id, q) for q in [*asked, LATE]}
    return Grade(
        submission,
        result,
        tested,
        typed,
        {question: each.comment for question, each in said.items() if each.comment},
        {question: each.attention for question, each in said.items() if each.attention},
        sheet.penalty(id, sum((tested | typed).values())),
        submission.late or (id, LATE) in sheet.rows,
    )
