"""Looks for solutions, model answers, hidden tests and generators in what students can read."""

import html
import json
import re
from functools import cache

import nbformat
from sphinx.search.en import SearchEnglish

from nlc_course.book.assignment_pages import NOTE
from tests.coursework.kit import ASSIGNMENTS, load

SHORTEST = 30  # a shorter line, such as `return w`, could be anyone's
TEXT = {".html", ".js", ".json", ".ipynb", ".md", ".txt", ".py", ".rst", ".csv"}


def squashed(text):
    """Without what differs between a master, otter's test files, JSON and highlighted HTML."""
    return re.sub(r"""\\+n|[\s\\"'“”‘’*`()]""", "", text)


@cache
def texts(name):
    """All of the master, and the part of it that students may see."""
    assignment = load(name)
    whole = "\n".join(cell.source for cell in nbformat.read(assignment.path, 4).cells)
    # The public part is found without otter, so that a fault in the stripping shows.
    public, solving = [], False
    for cell in nbformat.read(assignment.path, 4).cells:
        if cell.cell_type == "raw":
            solving = cell.source == "# BEGIN SOLUTION"
        elif solving and cell.cell_type == "code":
            solution = r"# BEGIN SOLUTION.*?# END SOLUTION|[^\n]*# SOLUTION"
            public.append(re.sub(solution, "", cell.source, flags=re.DOTALL))
        elif not (
            solving
            or cell.source.startswith("# HIDDEN")
            or {"generator", "data"} & set(cell.metadata.get("tags", []))
        ):
            public.append(cell.source)
    return whole, "\n".join(public)


@cache
def private_lines():
    everyones = squashed("".join(texts(name)[1] for name in ASSIGNMENTS))
    lines = set()
    for name in ASSIGNMENTS:
        for cell in nbformat.read(load(name).path, 4).cells:
            if cell.cell_type != "raw" and "data" not in cell.metadata.get("tags", []):
                ends = r"\n|  # SOLUTION" if cell.cell_type == "code" else r"\n|\. "
                parts = re.split(ends, cell.source)
                # A test's hint may be shown. Its condition may not.
                lines |= {squashed(re.split(r', f?"|^\s*f?"(?!")', part)[0]) for part in parts}
    names = {n for name in ASSIGNMENTS for n in re.findall(r"test_hidden_\w+", texts(name)[0])}
    return names | {line for line in lines if len(line) >= SHORTEST and line not in everyones}


def leaks_in(text):
    text = squashed(text)
    return sorted(line for line in private_lines() if line in text)


def leaks_in_file(name, content):
    text = content.decode("utf-8", "replace")
    if name.endswith(".html"):
        text += html.unescape(re.sub(r"<[^>]*>", "", text))
    if name.endswith(".ipynb"):
        text += "".join("".join(cell["source"]) for cell in json.loads(text)["cells"])
    return [f"{name}: {line}" for line in leaks_in(text)]


def leaks_in_index(text):
    """The search index holds stems, so look for those that only the private parts have."""
    index = json.loads(text.removeprefix("Search.setIndex(").removesuffix(")"))
    english = SearchEnglish({})

    def stems(text):
        return {english.stem(word).lower() for word in english.split(text)}

    found = [f"searchindex.js: {term}" for term in index["terms"] if "test_hidden" in term]
    for number, page in enumerate(index["docnames"]):
        if (name := page.rpartition("/")[2]) in ASSIGNMENTS:
            whole, public = texts(name)
            ours = f"{NOTE.format(name=name)} _Points:_"  # what the page adds
            for term in stems(whole) - stems(f"{public} {ours}"):
                pages = index["terms"].get(term, [])
                if not term.isdigit() and number in (pages if isinstance(pages, list) else [pages]):
                    found.append(f"searchindex.js: {term}, on {page}")
    return found


def leaks_in_site(site):
    """Every leak in a built book: its pages, its _sources and its search index."""
    found = leaks_in_index((site / "searchindex.js").read_text(encoding="utf-8"))
    for path in sorted(site.rglob("*")):
        name = path.relative_to(site).as_posix()
        if path.suffix in TEXT and path.is_file() and not name.startswith("_static/"):
            found += leaks_in_file(name, path.read_bytes())
    return found
