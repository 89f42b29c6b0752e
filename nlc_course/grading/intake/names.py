"""Whether two spellings are of one name."""

import re
import unicodedata
from functools import cache
from itertools import permutations

SUFFIXES = {"jr", "sr", "ii", "iii", "iv", "phd", "md"}
MAX_WORDS = 6  # that are tried in every order


def words(name: str) -> list[str]:
    """Without case, accents or punctuation. A hyphen parts two words; an apostrophe does not."""
    letters = unicodedata.normalize("NFKD", re.sub("['’]", "", name.casefold()))
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


@cache
def spellings(name: str) -> set[str]:
    """The words run together, in any order: the family name may come first or last."""
    parts = words(name)
    if len(parts) > MAX_WORDS:
        return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}
    return set(map("".join, permutations(parts)))


def same(name: str, written: str) -> bool:
    """
    >>> same("Student O'Ñe Jr.", "onejrstudent"), same("Student One", "Student A. One")
    (True, False)
    """
    return "".join(words(written)) in spellings(name)


def alike(name: str, written: str) -> bool:
    """The same, but for middle names, initials and suffixes that only one of them has.

    >>> [alike("Student Mid One Jr.", w) for w in ("onestudent", "Student M. One", "Student Two")]
    [True, True, False]
    >>> alike("Student One", "onejrstudentmid"), alike("Student One", "One, Student Mid")
    (True, True)
    """
    if same(name, written):
        return True
    ours, theirs = ([w for w in words(text) if w not in SUFFIXES] for text in (name, written))
    if len(theirs) > 1:
        ours, theirs = ([word for word in each if len(word) > 1] for each in (ours, theirs))
        shared = set(ours) & set(theirs)
        return len(shared) > 1 and shared in (set(ours), set(theirs))
    # Canvas runs the words together: the family name, perhaps a suffix, then the given names.
    between = f"(?:{'|'.join(SUFFIXES)})?"
    runs = {"".join(ours[i:j]) for i in range(len(ours)) for j in range(i + 1, len(ours) + 1)}
    return any(
        re.match(f"{family}{between}{given}", "".join(theirs))
        for family in runs
        if family in "".join(theirs)
        for given in ours
        if len(given) > 1 and given != family
    )
