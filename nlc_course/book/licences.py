"""A Sphinx extension that gathers the licence of everything in the site into licences.txt.

notices/ holds those that come in no package: of what the theme, MathJax and Pyodide have built in.
"""

import json
import re
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from nlc_course.book.live.payload import members

LICENCE = re.compile(r"licen[cs]e|copying", re.IGNORECASE)
# These put scripts, styles or icons in the site.
PACKAGES = [
    *("Sphinx", "sphinx-book-theme", "pydata-sphinx-theme", "myst-nb", "sphinx_design"),
    *("sphinx-copybutton", "sphinx-togglebutton", "sphinx-thebe"),
    *("Pygments", "accessible-pygments"),
]


def notices(root: Path, wheels: Path | None) -> Iterator[tuple[str, bytes]]:
    yield "The course's code", (root / "LICENSE").read_bytes()
    yield "The course's text and figures", (root / "LICENSE-TEXT").read_bytes()
    yield "The data sets", (root / "datasets/README.md").read_bytes()
    for path in sorted(Path(__file__).with_name("notices").glob("*.txt")):
        yield path.stem, path.read_bytes()
    for name in PACKAGES:
        for file in distribution(name).files or []:
            if LICENCE.search(file.name):
                yield f"{name}: {file.name}", file.read_binary()
    if not wheels:
        return
    for wheel in sorted(wheels.glob("*.whl")):
        for name, data in members(wheel):
            if ".dist-info/licenses/" in name:
                yield name.replace(".dist-info/licenses/", ": "), data
    for folder, entry in json.loads((root / "package-lock.json").read_bytes())["packages"].items():
        if folder and not entry.get("dev") and not entry.get("optional"):
            for path in sorted((root / folder).iterdir()):
                if LICENCE.search(path.name):
                    yield folder.removeprefix("node_modules/"), path.read_bytes()


def write(app: Any, error: Exception | None) -> None:
    if not error and app.builder.name == "html":
        rule = "=" * 79
        parts = (
            f"{rule}\n{title}\n{rule}\n\n{text.decode()}\n\n"
            for title, text in notices(Path(app.srcdir), app.nlc_wheels)
        )
        # The mark tells a browser that the file is UTF-8.
        Path(app.outdir, "licences.txt").write_text("".join(parts), encoding="utf-8-sig")


def setup(app: Any) -> dict[str, Any]:
    app.connect("build-finished", write)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
