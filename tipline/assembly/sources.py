"""The shipped sources, and the operator's own."""

from tipline.assembly.credibility import load_credibility
from tipline.core.publishers.sources import PublisherSource, read_sources
from tipline.settings import SettingsGroup, UserPath


class SourceSettings(SettingsGroup):
    sources_file: UserPath | None = None


def load_sources() -> list[PublisherSource]:
    return read_sources(SourceSettings.load().sources_file, load_credibility().fact_checkers())
