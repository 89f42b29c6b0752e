"""A Sphinx extension that puts the wheel in the site, so that students need no checkout."""

import shutil
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder


def build(root: Path, folder: Path) -> Path:
    """By way of the source archive, which leaves out the masters and whatever git ignores."""
    with tempfile.TemporaryDirectory() as scratch:
        (archive,) = SdistBuilder(str(root)).build(directory=scratch)
        shutil.unpack_archive(archive, scratch)
        (wheel,) = WheelBuilder(archive.removesuffix(".tar.gz")).build(
            directory=str(folder), versions=["standard"]
        )
    return Path(wheel)


def add_wheel(app: Any, error: Exception | None) -> None:
    if not error and app.builder.name == "html":
        build(Path(app.srcdir), Path(app.outdir))


def setup(app: Any) -> dict[str, Any]:
    app.connect("build-finished", add_wheel)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
