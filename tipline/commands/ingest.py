"""Add fact-checks or articles to the archive, from files or from the publishers."""

import argparse
from pathlib import Path

from tipline.core.errors import TiplineError

_FOR_FILES = ("files", "articles", "publisher", "column", "dry_run", "date_order", "strict")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", type=Path, metavar="FILE", help="JSON Lines, CSV, TSV, xlsx or ClaimReview, gzipped or not"
    )
    parser.add_argument("--articles", action="store_true", help="the files hold evidence articles, not fact-checks")
    parser.add_argument("--publisher", metavar="NAME", help="the publisher of the rows that name none")
    parser.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help='read a field from this column, as in "claim=What was said"; repeatable',
    )
    parser.add_argument("--dry-run", action="store_true", help="show what would be stored, and store nothing")
    parser.add_argument("--date-order", choices=("dmy", "mdy"), help="how to read a date such as 01/02/2024")
    parser.add_argument("--strict", action="store_true", help="exit with status 1 if any row was skipped")
    parser.add_argument("--sources", nargs="*", metavar="NAME", help="fetch from these publishers (default: all)")
    parser.add_argument("--limit", type=_count, metavar="N", help="with --sources: at most N items from each")


async def run(arguments: argparse.Namespace) -> int:
    from tipline.settings import Settings

    if arguments.sources is not None:
        if any(getattr(arguments, name) for name in _FOR_FILES):
            raise TiplineError("--sources takes only --limit; ingest files in a command of their own.")
        from tipline.operations.source_refresh import ingest_sources

        return await ingest_sources(Settings.load(), arguments.sources, arguments.limit)
    if not arguments.files:
        raise TiplineError("Name a file to ingest, or give --sources to fetch from the publishers.")
    if arguments.limit:
        raise TiplineError("--limit goes only with --sources.")
    from tipline.operations.archive_files import ingest_files

    return await ingest_files(
        Settings.load(),
        arguments.files,
        articles=arguments.articles,
        order=arguments.date_order,
        strict=arguments.strict,
        columns=arguments.column,
        publisher=arguments.publisher,
        dry_run=arguments.dry_run,
    )


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("must be a whole number above 0")
    return int(text)
