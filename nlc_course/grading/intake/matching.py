"""Whose file is this? A number outranks a name, and what is in doubt is reported, never guessed."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from nlc_course.grading.intake import downloads, names
from nlc_course.grading.intake.downloads import Label
from nlc_course.grading.intake.files import File
from nlc_course.grading.intake.roster import Student, folded


@dataclass(frozen=True)
class Upload:
    file: File
    label: Label | None = None
    note: str = ""


class Doubt(Exception):
    """Why some files go to no one."""


def match(
    files: list[File], students: list[Student]
) -> tuple[dict[str, list[Upload]], list[tuple[Upload, str]]]:
    """Each id's uploads, and each file that is no one's, with the reason."""
    ids = {folded(student.id): student for student in students}
    owned, unmatched = defaultdict[str, list[Upload]](list), list[tuple[Upload, str]]()
    people = defaultdict[Label, list[Upload]](list)  # as the platform knows them
    for file in files:
        found = named_in(file.path, ids)
        if isinstance(found, Label):
            people[Label(found.platform, found.name, found.number)].append(Upload(file, found))
        elif found:
            owned[found.id].append(Upload(file))
        else:
            unmatched.append((Upload(file), "Its name is neither an id nor in a platform's form."))

    students = with_numbers(students, list(people))
    claims = {person: claimed(uploads, students) for person, uploads in people.items()}
    for person, uploads in people.items():
        try:
            student = owner(person, students, claims)
        except Doubt as doubt:
            unmatched += [(upload, str(doubt)) for upload in uploads]
            continue
        plain = person.platform == "Blackboard" or names.alike(student.name, person.name)
        note = "" if plain else f"Matched by its number, though the file says {person.name!r}."
        owned[student.id] += [replace(upload, note=note) for upload in uploads]
    return owned, unmatched


def named_in(path: str, ids: dict[str, Student]) -> Student | Label | None:
    """The outermost part of the path that names anyone decides."""
    parts = PurePosixPath(path).parts
    for n, part in enumerate(parts, 1):
        stem = PurePosixPath(part).stem if n == len(parts) else part
        student = ids.get(folded(part)) or ids.get(folded(stem))
        if found := student or downloads.label(part, is_file=n == len(parts)):
            return found
    return None


def with_numbers(students: list[Student], people: list[Label]) -> list[Student]:
    """If most Canvas files that name a student bear their id, the ids are Canvas's numbers."""
    canvas = [person for person in people if person.platform == "Canvas"]
    numbers = [(s, {p.number for p in canvas if names.same(s.name, p.name)}) for s in students]
    agree = [student.id in found for student, found in numbers if found]
    if 2 * sum(agree) <= len(agree):
        return students
    return [replace(s, lms_id=s.lms_id or (s.id if s.id.isdigit() else "")) for s in students]


def claimed(uploads: list[Upload], students: list[Student]) -> set[str]:
    """The ids inside the notebooks. Another id of a student counts as their own."""
    inside = {folded(u.file.notebook.claimed_id) for u in uploads if u.file.notebook} - {""}
    meant = {alias: folded(student.id) for student in students for alias in student.aliases}
    meant |= {folded(student.id): folded(student.id) for student in students}
    return {meant.get(id, id) for id in inside}


def owner(person: Label, students: list[Student], claims: dict[Label, set[str]]) -> Student:
    if person.platform == "Blackboard":
        return by_user_name(person, students)
    exact = [student for student in students if names.same(student.name, person.name)]
    alike = exact or [student for student in students if names.alike(student.name, person.name)]
    if student := by_number(person, students):
        if exact and not names.alike(student.name, person.name):
            raise Doubt(f"Its number is that of {student.id}, and its name that of {exact[0].id}.")
        return student
    if not alike:
        raise Doubt("No one on the roster has that name or number.")
    free = [student for student in alike if not number_on(person.platform, student)]
    if not free:
        raise Doubt(f"It has the name of {alike[0].id}, but another number.")

    def rivals(student: Student) -> list[Label]:
        """The platform's other people who answer to this student's name as well."""
        fits = names.same if exact else names.alike
        others = (p for p in claims if p.platform == person.platform and p.number != person.number)
        return [p for p in others if fits(student.name, p.name) and not by_number(p, students)]

    if len(alike) == 1 and not rivals(free[0]) and (exact or not claims[person]):
        return free[0]
    # The name alone does not settle it. The id in the notebook may, if nobody else's has it too.
    backed = [
        student
        for student in free
        if folded(student.id) in claims[person]
        and not any(folded(student.id) in claims[rival] for rival in rivals(student))
    ]
    if len(backed) == 1:
        return backed[0]
    fitting = " or ".join(student.id for student in alike)
    raise Doubt(
        f"The name may be that of {fitting}, but the id in the notebook does not settle it."
    )


def number_on(platform: str, student: Student) -> str:
    return {"Canvas": student.lms_id, "Moodle": student.participant}.get(platform, "")


def by_number(person: Label, students: list[Student]) -> Student | None:
    """Where a student's number is not known, ``lms_id`` or, for Canvas, the id may be it."""
    known = [s for s in students if number_on(person.platform, s) == person.number]
    free = [student for student in students if not number_on(person.platform, student)]
    field = "id" if person.platform == "Canvas" else "lms_id"
    found = known or [student for student in free if getattr(student, field) == person.number]
    return found[0] if len(found) == 1 else None


def by_user_name(person: Label, students: list[Student]) -> Student:
    """The title before it may hold underscores, and so may the user name: the longest wins."""
    parts = folded(person.name).split("_")
    for start in range(1, len(parts)):
        user = "_".join(parts[start:])
        found = [student for student in students if folded(student.id) == user]
        if len(found := found or [s for s in students if user in s.aliases]) == 1:
            return found[0]
    raise Doubt("No one on the roster has that user name.")
