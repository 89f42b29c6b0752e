"""The instructor's secret, and the seeds that follow from it."""

import hmac
import json
import os
import secrets
import shutil
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from platformdirs import user_config_path

from nlc_course.grading import formats


@dataclass(frozen=True)
class Seed:
    """A value from which others are derived. None of them reveals it, or another of them."""

    value: bytes = field(repr=False)

    def derive(self, purpose: str) -> bytes:
        return hmac.digest(self.value, purpose.encode(), "sha256")

    @property
    def fingerprint(self) -> str:
        return self.derive("fingerprint").hex()[:12]


# Of the notebooks that the book offers for practice. Anyone can derive its data.
PRACTICE = Seed(b"practice")


def seed_for(assignment: str, path: Path | None, out: Path, create: bool) -> Seed:
    path = (path or user_config_path("nlc", appauthor=False) / "secret.json").resolve()
    if path.is_relative_to(out.resolve()):
        raise ValueError(f"The secret {path} would be inside {out}. Keep the two apart.")
    if not path.exists():
        if not create:
            raise ValueError(
                f"There is no secret at {path}. Name the file that the release used, with "
                "--secret. Without it the students' data cannot be made again."
            )
        make(path)
    try:
        stored = json.loads(path.read_bytes())
        version, value = stored["format"], bytes.fromhex(stored.get("secret", ""))
    except (ValueError, KeyError, TypeError):
        version, value = 1, b""
    formats.check(version, f"The secret {path}")
    if len(value) != 32:
        raise ValueError(f"{path} is damaged, or is not a secret. Restore it from your copy.")
    return Seed(Seed(value).derive(assignment))


def make(path: Path) -> None:
    if git_would_track(path):
        raise ValueError(f"{path} is in a git repository. Name a place outside it, with --secret.")
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
        json.dump({"format": 1, "secret": secrets.token_hex(32)}, file)
    print(f"Made the secret {path}. Keep a copy: grading needs it.")


def git_would_track(path: Path) -> bool:
    folder = next(parent for parent in path.parents if parent.exists())
    if not shutil.which("git"):
        return False
    asked = subprocess.run(["git", "check-ignore", str(path)], cwd=folder, capture_output=True)
    return asked.returncode == 1  # 0 is ignored, and 128 is outside any repository
