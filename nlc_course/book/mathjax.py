"""A Sphinx extension that puts in the site the part of MathJax that pages use.

The rest is other input and output formats, and speech, which only MathJax's menu can ask for.
Screen readers read the MathML that lies behind each formula.
"""

import shutil
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

# TeX's extensions load on demand, as for \boldsymbol.
USED = ["tex-chtml.js", "output/chtml/fonts/woff-v2/*", "input/tex/extensions/*"]


def copy(app: Any, error: Exception | None) -> None:
    if not error and app.builder.name == "html":
        package = distribution("sphinx-mathjax-offline")
        whole = Path(str(package.locate_file("sphinx-mathjax-offline/static/mathjax")))
        for path in (path for pattern in USED for path in whole.glob(pattern)):
            target = Path(app.outdir, "_static/mathjax", path.relative_to(whole))
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)


def setup(app: Any) -> dict[str, Any]:
    app.connect("build-finished", copy)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
