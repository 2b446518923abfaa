"""Download a published collection of fact-checks into the archive."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name",
        type=str.lower,
        choices=("factors", "claimreview-data"),
        help="FACTors (English, MIT), or claimreview-data's latest release (multilingual, CC BY-NC-SA)",
    )
    parser.add_argument("--from", dest="origin", metavar="FILE_OR_URL", help="a downloaded copy, or another release")
    parser.add_argument("--non-commercial", action="store_true", help="accept claimreview-data's terms")


async def run(arguments: argparse.Namespace) -> None:
    from tipline.operations.datasets import import_dataset
    from tipline.settings import Settings

    await import_dataset(Settings.load(), arguments.name, arguments.origin, non_commercial=arguments.non_commercial)
