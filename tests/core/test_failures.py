import errno
from pathlib import Path

import pytest
from sqlalchemy import insert
from sqlalchemy.exc import OperationalError

from tests.waiting import eventually
from tipline.core.failures import cause_of, is_disk_full
from tipline.core.jobs.tables import reports
from tipline.core.loops import alongside, keep_doing

PRIVATE = "what somebody wrote"


async def test_a_failed_step_is_named_with_its_cause_and_nobodys_words(caplog):
    def read():
        Path(PRIVATE).read_text()

    async def send_digest():
        try:
            read()
        except OSError as error:
            raise ValueError(PRIVATE) from error

    async with alongside(keep_doing(lambda: send_digest(), 0)):
        await eventually(lambda: caplog.messages)
    said = ".send_digest failed unexpectedly (ValueError, from FileNotFoundError: No such file or directory):"
    assert caplog.messages[0].splitlines()[0].endswith(said) and PRIVATE not in caplog.text


@pytest.mark.parametrize(
    ("error", "cause", "full"),
    [
        (OSError(errno.ENOSPC, PRIVATE), "OSError: No space left on device", True),
        (Exception(f"{PRIVATE}: No space left on device (os error 28)"), "Exception: No space left on device", True),
        (Exception(f"{PRIVATE} (os error 2)"), "Exception: No such file or directory", False),
        (ValueError(f"{PRIVATE} (os error 28)"), "ValueError", False),
        (TimeoutError(), "TimeoutError", False),
    ],
)
def test_only_the_systems_own_code_is_a_cause(error, cause, full):
    assert (cause_of(error), is_disk_full(error)) == (cause, full)


async def test_records_that_cannot_grow_know_that_they_are_full(database):
    if database.shared:
        pytest.skip("The limit is SQLite's.")
    assert not database.is_full
    with pytest.raises(OperationalError) as refusal:
        async with database.writing() as connection:
            await connection.exec_driver_sql("PRAGMA max_page_count=1")
            await connection.execute(insert(reports).values(id="large", pdf=bytes(10**6)))
    assert is_disk_full(refusal.value) and database.is_full
