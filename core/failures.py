"""Says what went wrong without quoting an exception, whose own words may hold a user's message or a secret."""

import errno
import os
import re
from collections.abc import Iterator
from traceback import format_tb, walk_tb

DISK_FULL = "The disk is full or refuses writes; free space for TIPLINE_HOME, TIPLINE_CACHE and the database."
FULL_DISK_CODES = {
    *map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)),
    # SQLite keeps the first for ENOSPC on its main files. A quota or a size limit gives the others.
    *("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"),
    "SQLSTATE 53100",
}
RUST_OS_ERROR = re.compile(r"\(os error (\d{1,3})\)|\bOs \{ code: (\d{1,3}),")


def is_disk_full(error: BaseException) -> bool:
    return any(_code(one) in FULL_DISK_CODES for one in _chain(error))


def cause_of(error: BaseException) -> str:
    """Names an error and those behind it, each with its code: "OperationalError: SQLITE_BUSY"."""
    named = (": ".join(filter(None, (type(one).__name__, _code(one)))) for one in _chain(error))
    return ", from ".join(dict.fromkeys(named))


def report_of(error: BaseException, step: str | None = None) -> str:
    """Returns the log entry for an unexpected error. By default, `step` is the function that its catcher called."""
    if is_disk_full(error):
        return DISK_FULL
    called = (frame.f_code.co_qualname for frame, _ in [*walk_tb(error.__traceback__)][1:])
    step = step or next((name for name in called if not name.endswith("<lambda>")), "A background task")
    return f"{step} failed unexpectedly ({cause_of(error)}):\n{''.join(format_tb(error.__traceback__)).rstrip()}"


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)


def _code(error: BaseException) -> str | None:
    """Returns what the system, the database or a server said, from a closed set of codes."""
    if isinstance(error, OSError) and error.errno and error.errno in errno.errorcode:
        return os.strerror(error.errno)
    # Qdrant Edge and the tokenizers raise a bare Exception, with the system's error in its text.
    if type(error) is Exception and (found := RUST_OS_ERROR.search(str(error))):
        return os.strerror(int(found[1] or found[2]))
    labels = {"sqlite_errorname": "", "sqlstate": "SQLSTATE ", "status_code": "HTTP ", "status": "HTTP "}
    return next((f"{label}{code}" for name, label in labels.items() if (code := getattr(error, name, None))), None)
