"""The log on standard error: sentences for a person, or JSON Lines for a collector."""

import logging
import threading
from traceback import format_tb
from typing import Literal

from pythonjsonlogger.json import JsonFormatter

from tipline.core.failures import DISK_FULL, cause_of, is_disk_full
from tipline.settings import SettingsGroup

REPEAT_SECONDS = 60
MOST_REMEMBERED = 1000


class LogSettings(SettingsGroup):
    log_format: Literal["text", "json"] = "text"


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_discreet)
    handler.addFilter(RepeatFilter())
    if LogSettings.load().log_format == "json":
        names = {"levelname": "level", "name": "logger"}
        handler.setFormatter(JsonFormatter(["levelname", "name", "message"], rename_fields=names, timestamp="time"))
        logging.captureWarnings(True)
        # Only ours: at this level the libraries log addresses that hold a token.
        logging.getLogger("tipline").setLevel(logging.INFO)
    logging.basicConfig(format="%(message)s", handlers=[handler])


class RepeatFilter(logging.Filter):
    """Passes the same warning or error once a minute, and says how many copies it left out. A record with the
    extra `every_time` always passes."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.Lock()
        self._passed: dict[str, tuple[float, int]] = {}
        """When each text last passed, and the copies since."""

    def filter(self, record: logging.LogRecord) -> bool:
        if vars(record).pop("every_time", False) or record.levelno < logging.WARNING:
            return True
        text = record.getMessage()
        with self._lock:
            passed_at, copies = self._passed.pop(text, (0.0, 0))
            is_repeat = 0 <= record.created - passed_at < REPEAT_SECONDS
            self._passed[text] = (passed_at, copies + 1) if is_repeat else (record.created, 0)
            if len(self._passed) > MOST_REMEMBERED:
                del self._passed[next(iter(self._passed))]
        if copies and not is_repeat:
            record.msg, record.args = f"{text} (Repeats left out: {copies}.)", ()
        return not is_repeat


def _discreet(record: logging.LogRecord) -> bool:
    """An exception's own words can quote a message, and the web server names the visitor."""
    if record.name == "aiohttp.server":
        record.msg, record.args = "A request failed", ()
    if record.exc_info and (error := record.exc_info[1]):
        place = "".join(format_tb(error.__traceback__)).rstrip()
        record.msg = DISK_FULL if is_disk_full(error) else f"{record.getMessage()} ({cause_of(error)}):\n{place}"
        record.args = ()
        record.exc_info = record.exc_text = None
    return True
