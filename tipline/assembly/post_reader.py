"""The reader of publishers' posts."""

from tipline.assembly.credibility import load_credibility
from tipline.assembly.ratings import load_ratings
from tipline.core.publishers.post_reader import PostReader
from tipline.core.safety.languages import unread_language


def build_post_reader() -> PostReader:
    return PostReader(load_ratings(), load_credibility(), unread_language)
