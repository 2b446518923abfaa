"""Show each source's last success, counts and error, or try one."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="NAME", help="only these sources")
    parser.add_argument(
        "--try",
        dest="trial",
        action="store_true",
        help="fetch a few posts of each, store nothing, and show what was read",
    )


async def run(arguments: argparse.Namespace) -> int:
    from tipline.assembly.records import open_records
    from tipline.assembly.sources import load_sources
    from tipline.core.publishers.health import health_of
    from tipline.core.publishers.refresh_summary import health_lines
    from tipline.core.publishers.sources import named
    from tipline.settings import Settings

    if arguments.trial:
        from tipline.operations.source_trial import try_sources

        return await try_sources(Settings.load(), arguments.names)
    sources = named(load_sources(), arguments.names) if arguments.names else load_sources()
    async with open_records(Settings.load()) as database:
        states = [(source, await health_of(database, source)) for source in sources]
    print("\n".join(health_lines(states)))
    return int(any(source.enabled and health.error for source, health in states))
