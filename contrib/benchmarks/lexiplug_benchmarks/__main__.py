"""The command line: every module in `commands` is one command."""

import argparse
import importlib
import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path

from lexiplug import LexiplugError
from lexiplug_benchmarks import BenchmarkError, commands, timing
from lexiplug_benchmarks.report import Report


def build_parser(wanted: str | None = None) -> argparse.ArgumentParser:
    """The parser of one command, or of all. Only those are imported, and a broken one is listed as such."""
    parser = argparse.ArgumentParser(prog="python -m lexiplug_benchmarks")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    names = [found.name for found in pkgutil.iter_modules(commands.__path__)]
    for name in [wanted] if wanted in names else names:
        try:
            module = importlib.import_module(f"{commands.__name__}.{name}")
        except Exception as error:
            if name == wanted:
                raise
            subparsers.add_parser(name, help=f"unavailable: {error}".replace("%", "%%"))
            continue
        summary = (module.__doc__ or "").partition("\n")[0]
        command = subparsers.add_parser(name, help=summary.replace("%", "%%"), description=module.__doc__)
        module.configure(command)
        command.add_argument("--json", type=Path, metavar="FILE", help="also write the tables here")
        command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    try:
        args = build_parser(next(iter(argv), None)).parse_args(argv)
        timing.use_clock(getattr(args, "clock", "wall"))
        args.run(args, Report(args.json))
    except (BenchmarkError, LexiplugError, ModuleNotFoundError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
