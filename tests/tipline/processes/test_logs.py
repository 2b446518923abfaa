import json
import logging
import os
import subprocess
import sys

from tests.tipline.running import ROOT
from tipline.processes.logs import RepeatFilter

PROGRAM = """
import logging
from tipline.processes.logs import start_logging
start_logging()
logging.getLogger("httpx").info("GET /bot1:token")
logging.getLogger("tipline.workers.job_runner").info("Two\\nlines", extra={"job": "a1"})
try:
    int("my " + "message")
except ValueError:
    logging.getLogger("aiohttp.server").exception("Error handling request from %s", "203.0.113.9")
"""


def test_a_json_log_has_one_object_a_line_and_nothing_private():
    environment = os.environ | {"TIPLINE_LOG_FORMAT": "json", "PYTHONPATH": str(ROOT)}
    log = subprocess.run([sys.executable, "-c", PROGRAM], env=environment, capture_output=True, text=True).stderr
    done, failed = map(json.loads, log.splitlines())
    assert done.pop("time").endswith("+00:00")
    assert done == {"level": "INFO", "logger": "tipline.workers.job_runner", "message": "Two\nlines", "job": "a1"}
    assert "ValueError" in failed["message"]
    assert not any(private in log for private in ("my message", "203.0.113.9", "token"))


def test_a_repeated_warning_passes_once_a_minute_with_a_count():
    repeats = RepeatFilter()

    def passed(text, seconds, level=logging.ERROR, **extra):
        record = logging.makeLogRecord({"msg": text, "levelno": level, "created": 1e9 + seconds} | extra)
        return repeats.filter(record) and record.getMessage()

    assert [passed("Full.", seconds) for seconds in (0, 1, 59)] == ["Full.", False, False]
    assert passed("Full.", 59, every_time=True) == "Full."
    assert passed("Another.", 59) == "Another."
    assert [passed("Full.", seconds) for seconds in (60, 200)] == ["Full. (Repeats left out: 2.)", "Full."]
    assert passed("Done.", 0, logging.INFO) == passed("Done.", 0, logging.INFO) == "Done."
