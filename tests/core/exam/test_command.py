"""`tipline exam`."""

import pytest

from tipline.cli import build_parser
from tipline.core.errors import TiplineError
from tipline.core.exam.questions import TASKS


async def run_exam():
    arguments = build_parser().parse_args(["exam"])
    return await arguments.run(arguments)


async def test_the_command_examines_afresh_and_succeeds_only_if_every_task_is_passed(server, capsys):
    assert await run_exam() == 0
    printed = capsys.readouterr().out
    assert printed.count(": passed") == len(TASKS) and "judge: passed, 15 of 15" in printed
    server.in_exam = lambda task, material, right: {"judge": "Nonsense", "plan": ""}.get(task, right)
    assert await run_exam() == 1
    assert {"judge: failed", "plan: unexamined", "understand: passed, 25 of 25"} <= {
        *capsys.readouterr().out.splitlines()
    }


async def test_with_no_model_the_command_names_the_setting():
    with pytest.raises(TiplineError, match="TIPLINE_LLM_URL"):
        await run_exam()
