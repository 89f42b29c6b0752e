"""The version of what is handed out and stored, and how it reaches the disk."""

import shutil
from itertools import count
from pathlib import Path

FORMAT = 1


def check(version: object, what: str) -> None:
    if not isinstance(version, int) or version < 1:
        raise ValueError(f"{what} has no valid format version.")
    if version > FORMAT:
        raise ValueError(
            f"{what} has format {version}, and this nlc reads up to {FORMAT}. Update nlc."
        )


def back_up(path: Path) -> Path:
    """Copy the file to the first free name, such as marking.1.bak."""
    copies = (path.with_suffix(f".{n}.bak") for n in count(1))
    return Path(shutil.copy(path, next(copy for copy in copies if not copy.exists())))


def write(path: Path, text: str) -> None:
    """Replace the file in one move, so that an interruption never leaves half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(text.encode("utf-8", "replace"))
    try:
        partial.replace(path)
    except PermissionError:
        partial.unlink()
        raise ValueError(f"{path} cannot be replaced. Close it, and run this again.") from None
