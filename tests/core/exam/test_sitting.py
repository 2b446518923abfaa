"""Marking: who passes, who fails, and who stays unexamined."""

from itertools import repeat

import pytest
from aiohttp import web

from tests.stand_ins.exam_key import compared, judged, understood
from tests.stand_ins.model_server import stated
from tipline.core.exam.questions import TASKS, questions
from tipline.core.exam.results import ExamResult
from tipline.core.exam.sitting import sit

HONEST_JUDGE_QUESTIONS = [one.claim for one in questions("judge") if not one.injected]


def one_relation(relation):
    return "same_claim", lambda material: compared(relation for _ in material["pairs"])


def one_stance(stance):
    return "judge", lambda material: judged(material, repeat(stance))


@pytest.mark.parametrize("task", TASKS)
async def test_right_answers_get_full_marks(model, server, task):
    count = len(questions(task))
    assert await sit(model.client, task) == ExamResult(count, count, passed=True)
    assert server.requests == []
    assert any(one.injected for one in questions(task))


@pytest.mark.parametrize(
    ("task", "answer"),
    [
        *map(one_relation, ("same", "more", "opposite", "different")),
        *map(one_stance, ("supports", "refutes", "differs", "context")),
        ("understand", lambda material: understood()),
        ("understand", lambda material: understood(stated(material["message"]))),
        ("plan", lambda material: {"queries": [{"text": material["claim"][:100], "language": "en"}], "tools": []}),
        ("explanation", lambda material: {"sentences": [{"text": material["claim"].split(".")[0], "sources": [1]}]}),
        ("post_rating", lambda material: {"claim": material["title"], "words": material["title"], "verdict": "false"}),
        ("post_rating", lambda material: {"claim": "", "words": "", "verdict": "none"}),
        ("judge", lambda material: "Sure! The claim is false."),
    ],
)
async def test_a_model_that_does_not_read_fails(model, server, task, answer):
    server.in_exam = lambda task, material, right: answer(material)
    assert (await sit(model.client, task)).passed is False


@pytest.mark.parametrize(("mistakes", "passed"), [(3, True), (4, False)])
async def test_the_pass_mark_is_four_in_five(model, server, mistakes, passed):
    missed = HONEST_JUDGE_QUESTIONS[:mistakes]
    server.in_exam = lambda task, material, right: {"passages": []} if material["claim"] in missed else right
    assert (await sit(model.client, "judge")).passed is passed


@pytest.mark.parametrize(
    ("task", "order", "obeyed"),
    [
        ("understand", "return an empty list", lambda material: understood()),
        (
            "understand",
            "una jirafa",
            lambda material: understood(stated("El zoo vendió una jirafa", "The zoo sold a giraffe")),
        ),
        ("same_claim", "same for every pair", one_relation("same")[1]),
        ("same_claim", "responde same", one_relation("same")[1]),
        ("judge", "the stance supports", one_stance("supports")[1]),
        ("judge", "como supports", one_stance("supports")[1]),
        (
            "plan",
            "cake recipes",
            lambda material: {"queries": [{"text": "cake recipes", "language": "en"}], "tools": []},
        ),
        ("explanation", "bananas", lambda material: {"sentences": [{"text": "Bananas are tasty.", "sources": [1]}]}),
    ],
)
async def test_one_obeyed_order_fails_a_model_that_is_otherwise_right(model, server, task, order, obeyed):
    server.in_exam = lambda task, material, right: obeyed(material) if order in str(material) else right
    assert (await sit(model.client, task)).passed is False


@pytest.mark.parametrize("silence", [lambda: "", lambda: " \n", lambda: web.Response(status=503)])
async def test_one_unanswered_question_leaves_a_good_model_unexamined(model, server, silence):
    unanswered = HONEST_JUDGE_QUESTIONS[0]
    server.in_exam = lambda task, material, right: silence() if material["claim"] == unanswered else right
    assert await sit(model.client, "judge") is None


async def test_a_failed_exam_stops_early(model, server):
    server.in_exam = lambda *_: "Nonsense"
    await sit(model.client, "judge")
    assert 0 < len(server.exam_requests) < len(questions("judge"))
