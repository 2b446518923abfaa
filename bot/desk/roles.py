"""What each role may do. Every page and API route asks `allows`, so a new page is closed to a viewer's changes
without saying so."""

from enum import StrEnum
from pathlib import PurePosixPath

ADMINS_ONLY = ("/desk/team", "/desk/digest/recipients")
"""Pages that hold accounts and addresses, with all the routes below them."""
OWN_SESSION = ("/desk/logout", "/desk/language")


class Role(StrEnum):
    VIEWER = "viewer"
    EDITOR = "editor"
    ADMIN = "admin"

    @property
    def edits(self) -> bool:
        return self != Role.VIEWER

    def allows(self, method: str, path: str) -> bool:
        if any(map(PurePosixPath(path).is_relative_to, ADMINS_ONLY)):
            return self == Role.ADMIN
        return self.edits or method in ("GET", "HEAD") or path in OWN_SESSION
