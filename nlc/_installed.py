"""What an installation holds: folders that ship with the code, and optional libraries."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

# The libraries are named one by one because nlc is not on PyPI: `pip install nlc[...]` would
# find nothing there, or someone else's package. A test holds these to pyproject.toml.
EXTRAS = {
    "tables": "pandas",
    "sklearn": "scikit-learn",
    "widgets": "anywidget ipywidgets",
}


@contextmanager
def needs(extra: str, purpose: str, extras: Mapping[str, str] = EXTRAS) -> Iterator[None]:
    """Report a missing library with the line that installs it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{purpose} needs {error.name}, from nlc's extra [{extra}]. Install it with:\n"
            f"    python -m pip install {extras[extra]}",
            name=error.name,
        ) from None


def shipped(name: str, package: Path = Path(__file__).parent) -> Path:
    """A wheel carries the folder inside the package. A checkout has it beside the package."""
    inside = package / f"_{name}"
    return inside if inside.is_dir() else package.parent / name
