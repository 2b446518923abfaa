"""The page to lead an editor back to, after signing in or choosing a language."""

import re
from pathlib import PurePosixPath

from aiohttp import web
from yarl import URL

OWN_PAGE = re.compile(r"/desk(?:[/?][!-~]*)?")


def own_page(path: str) -> str:
    """Returns a path that a form or link gave if it is the desk's, and otherwise the queue's."""
    return path if OWN_PAGE.fullmatch(path) else "/desk"


def login_page(back_to: str) -> str:
    return str(URL("/desk/login").with_query(next=back_to))


async def page_behind(request: web.Request) -> str:
    """Returns the path of the page asked for, or of the one that a form was sent from. Call it before the body is read.

    A refused form is shown at an address that takes only forms, so the nearest page above it stands in."""
    if request.method == "GET":
        return request.raw_path
    try:
        sent_from = URL(request.headers.get("Referer") or request.rel_url)
    except ValueError:
        sent_from = request.rel_url
    path = PurePosixPath(sent_from.raw_path)
    for page in (sent_from.raw_path_qs, *map(str, path.parents)) if path.is_relative_to("/desk") else ():
        found = await request.app.router.resolve(request.clone(method="GET", rel_url=URL(page, encoded=True)))
        if found.http_exception is None:
            return page
    return "/desk"
