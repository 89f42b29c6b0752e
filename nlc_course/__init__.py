"""The course around the library: the command line, grading, and the book's build.

The commands and their flags are the interface. The Python names here may change.
"""

import sys

# jsonschema, which nbformat imports, would spend three seconds building this optional grammar of
# web addresses. Notebooks are validated without it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
