"""The book's quiz directive. Once Check is pressed, a style sheet shows the answer's reason.

```{quiz} The question
:right: 2

- A wrong answer

  Why it is wrong.
- The right answer

  Why it is right.
```
"""

from typing import Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.util.docutils import SphinxDirective


def raw(html: str) -> nodes.raw:
    return nodes.raw("", html, format="html")


class Quiz(SphinxDirective):
    required_arguments = 1
    final_argument_whitespace = True
    has_content = True
    option_spec: ClassVar[dict[str, Any]] = {"right": directives.positive_int}

    def run(self) -> list[nodes.Node]:
        parsed = self.parse_content_to_nodes()
        answers = parsed[0].children if parsed else []
        if not 1 <= self.options.get("right", 0) <= len(answers) or any(
            len(answer.children) < 2 for answer in answers
        ):
            raise self.error("A quiz needs a list of answers, each with its reason, and :right:.")
        group = f"quiz-{self.env.docname.replace('/', '-')}-{self.env.new_serialno('quiz')}"
        question, _ = self.parse_inline(self.arguments[0])
        parts = [
            raw('<form class="quiz" autocomplete="off"><fieldset><legend>'),
            nodes.inline("", "", *question),
            raw("</legend>"),
        ]
        for n, answer in enumerate(answers, 1):
            text, *reason = answer.children
            kind, verdict = ("right", "Right.") if n == self.options["right"] else ("wrong", "No.")
            parts += [
                raw(f'<div class="{kind}" aria-live="polite">'),
                raw(f'<label><input type="radio" name="{group}" required>'),
                nodes.inline("", "", *text.children),
                raw(f'</label><div class="reason"><b>{verdict}</b>'),
                *reason,
                raw("</div></div>"),
            ]
        return [*parts, raw("</fieldset><button>Check</button></form>")]
