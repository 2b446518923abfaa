"""The `tipline` command."""

import argparse
import asyncio
import gc
import importlib
import io
import os
import pkgutil
import sys

from tipline import commands
from tipline.core.errors import TiplineError
from tipline.core.failures import DISK_FULL, is_disk_full


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="tipline", description="Fact-check forwarded messages.")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        command = importlib.import_module(f"{commands.__name__}.{found.name}")
        subparser = subparsers.add_parser(found.name, help=command.__doc__, description=command.__doc__)
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser


def main() -> int:
    # At the default of 700, much of start-up goes on searching the modules and word lists for garbage.
    gc.set_threshold(20_000)
    arguments = build_parser().parse_args()
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":  # It cannot show Sinhala.
        sys.stdout.reconfigure(errors="backslashreplace")
    # Late, so that --help does not wait for the settings' library.
    from tipline.processes.logs import start_logging

    try:
        start_logging()
        status: int | None = asyncio.run(arguments.run(arguments))
    except TiplineError as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # The reader left (`| head`); keep Python's last flush from complaining too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if not is_disk_full(error):
            raise
        print(DISK_FULL, file=sys.stderr)
        return 1
    finally:
        # Python's last collections would walk every module and word list, only to exit.
        gc.freeze()
    return status or 0
