"""The command line, ``nlc``."""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from pathlib import Path

from nlc_course.grading import commands

ENDINGS = ("SIGTERM", "SIGHUP", "SIGBREAK")


def start(options: argparse.Namespace) -> None:
    from nlc_course.start import write_missing  # needs an extra

    folder = options.folder.expanduser()
    written, kept = write_missing(folder)
    print(f"Wrote {written} file{'s' * (written != 1)} to {folder}, and left {kept} as they were.")
    print("Run `jupyter lab` in that folder, and open primer.ipynb.")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command. Each sets ``run``, and raises ValueError with a message for the user."""
    parser = argparse.ArgumentParser(prog="nlc", description="The nonlinear classification course.")
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    starting = subcommands.add_parser("start", help="copy the notebooks and data to a folder")
    starting.add_argument("folder", type=Path, metavar="DIR", help="files already there are kept")
    starting.set_defaults(run=start)
    commands.add_to(subcommands)
    for stream in (sys.stdout, sys.stderr):  # a Windows console may lack a letter of a name
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    options = parser.parse_args(arguments)

    # Being told to stop, or losing the terminal, tidies up as Ctrl-C does. nohup is respected.
    endings = [getattr(signal, name) for name in ENDINGS if hasattr(signal, name)]
    endings = [number for number in endings if signal.getsignal(number) == signal.SIG_DFL]
    for number in endings:
        signal.signal(number, signal.default_int_handler)
    try:
        options.run(options)
    except (ValueError, OSError, ModuleNotFoundError) as error:
        print(f"nlc: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("nlc: interrupted. Run the same command to go on.", file=sys.stderr)
        return 130
    finally:
        for number in endings:
            signal.signal(number, signal.SIG_DFL)
    return 0


if __name__ == "__main__":
    sys.exit(main())
