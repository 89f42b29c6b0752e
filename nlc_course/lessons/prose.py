"""The book's Markdown, as JupyterLab can show it."""

import re
from collections.abc import Collection, Sequence
from textwrap import dedent

BOOK_ONLY = re.compile(r"<!-- book -->.*?<!-- /book -->\n?", re.DOTALL)
NOTEBOOK_ONLY = re.compile(r"<!-- notebook\n(.*?)\n-->", re.DOTALL)
INCLUDE = re.compile(
    r"```\{literalinclude\} \.\./nlc/(\w+)\.py\n(?::pyobject: (\w+))?.*?```", re.DOTALL
)
QUIZ = re.compile(r"^```\{quiz\} (.*?)\n:right: (\d+)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
DEFINITION = re.compile(r"^(.+)\n: ", re.MULTILINE)
LINK = re.compile(r"\[([^\]]+)\]\(([\w/.]+)\.(?:md|ipynb)(#[^)]*)?\)")
HTML_LINK = re.compile(r'<a href="(?:\w+\.html|\.\./nlc-)[^>]*>(.*?)</a>', re.DOTALL)


def for_notebooks(text: str) -> str:
    """Without MyST's directives and lists of definitions, and what is true of pages only."""
    text = NOTEBOOK_ONLY.sub(r"\1", BOOK_ONLY.sub("", text))
    text = INCLUDE.sub(included, text)
    return DEFINITION.sub(r"**\1.** ", QUIZ.sub(quiz, text))


def linked(text: str, notebooks: Collection[str]) -> str:
    """Links lead to the student's notebooks. One to any other page becomes plain text."""
    text = HTML_LINK.sub(r"\1", text)
    text = re.sub(r"\]\(api\.md.*?\)", r"\g<0> (in the book)", text)
    return LINK.sub(lambda m: f"[{m[1]}]({m[2]}.ipynb)" if m[2] in notebooks else m[1], text)


def included(match: re.Match[str]) -> str:
    name = ".".join(filter(None, match.groups()))
    return f"*To see this code, run `nlc.{name}??` in a cell.*"


def parts(found: Sequence[str]) -> tuple[str, int, list[list[str]]]:
    """From QUIZ's groups: the question, the place of the right answer, and each with its reason."""
    question, right, body = found
    answers = [dedent(f"  {answer}").strip().split("\n\n", 1) for answer in body.split("\n- ")[1:]]
    return question.split(". ", 1)[1], int(right) - 1, answers


def quiz(match: re.Match[str]) -> str:
    """Each answer unfolds to its reason."""
    question, right, answers = parts(match.groups())
    blocks = [f"## Question {match[1].partition('.')[0]}\n\n{question}"]
    for n, (text, reason) in enumerate(answers):
        text = re.sub("`(.*?)`", r"<code>\1</code>", " ".join(text.split()))
        verdict = "Right." if n == right else "No."
        blocks.append(f"<details><summary>{text}</summary>\n\n**{verdict}** {reason}\n\n</details>")
    return "\n\n".join(blocks)
