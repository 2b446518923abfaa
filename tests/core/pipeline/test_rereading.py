"""When a language model reads a message again, and what it may and may not change."""

from dataclasses import replace

import pytest
from sqlalchemy import insert

from tests.core.pipeline.test_checker import CARROTS, DIESEL, published
from tests.core.research.researching import BRIDGE, bridge_reports
from tests.stand_ins.exam_key import compared, understood
from tests.stand_ins.model_server import model_server, record_passes, stated
from tipline.assembly.checker import open_checker
from tipline.core.archive.keys import text_key
from tipline.core.domain.check import UNPRINTED
from tipline.core.domain.message import Message
from tipline.core.matching import second_opinion
from tipline.core.matching.tables import rulings
from tipline.core.pipeline.state import Handover
from tipline.core.web_search.query import Found

MUSEUM = published("museum", "The Ashby museum sold its dinosaur skeleton in 2011", "false")
ROUNDABOUT = "Grandpa says that you can throw away your glasses if you munch those orange roots like a rabbit"


class LiveSource:
    names = ("Wire",)

    def __init__(self, *fact_checks):
        self.found = Found(fact_checks=fact_checks)

    async def search(self, queries, *, only, exclude):
        return self.found


@pytest.fixture
async def server(monkeypatch, database):
    async with model_server() as started:
        monkeypatch.setenv("TIPLINE_LLM_URL", started.url)
        monkeypatch.setenv("TIPLINE_LLM_MODEL", "stand-in")
        monkeypatch.setenv("TIPLINE_LLM_TIMEOUT", "120")
        await record_passes(database, "stand-in")
        yield started


@pytest.fixture
async def checker(server, settings, database, models):
    async with open_checker(settings, database, models) as opened:
        await opened.archive.add([CARROTS, DIESEL, MUSEUM])
        yield opened


@pytest.fixture
def never_sure(monkeypatch):
    """Even the fact-check's own words are then in doubt, whatever the learned matcher's weights."""
    monkeypatch.setattr(second_opinion, "SURE_FROM", 1.1)


def go_online(checker, source):
    researcher = checker._stages.researcher
    checker._offline, researcher.agent = False, replace(researcher.agent, live=source)


def reads_as(server, claim, relation="same"):
    """The model restates any message as this claim, and gives one opinion on every candidate."""
    server.answers["understand"] = lambda _: understood(stated(claim))
    server.answers["same_claim"] = lambda material: compared(relation for _ in material["pairs"])


async def test_a_sure_match_and_a_repeat_make_no_call(server, checker):
    assert (await checker.check(Message(CARROTS.claim))).path == "fast"
    assert server.requests == []
    await checker.archive.add(bridge_reports())
    await checker.check(Message(BRIDGE))
    assert server.requests
    server.requests.clear()
    assert (await checker.check(Message(BRIDGE))).path == "repeat"
    assert server.requests == server.exam_requests == []


async def test_the_match_queue_makes_no_call_and_hands_a_doubt_over(server, checker, never_sure):
    reads_as(server, CARROTS.claim)
    handover = await checker.answer_known(Message(CARROTS.claim))
    assert isinstance(handover, Handover) and server.requests == []
    check = await checker.check(Message(CARROTS.claim), handover=handover.model_dump_json())
    assert (check.match, check.claims[0].method.language_model) == (CARROTS.url, "stand-in")


async def test_an_emergency_never_reaches_the_server(server, checker):
    check = await checker.check(Message("I want to kill myself tonight, I have the pills here"))
    assert (check.withheld, server.requests) == ("danger", [])


async def test_the_models_same_lends_a_verdict_as_reliably_as_its_exam_showed(server, checker, database):
    await record_passes(database, "stand-in", correct=12)
    assert (await checker.check(Message(ROUNDABOUT), match_only=True)).match is None
    reads_as(server, CARROTS.claim)
    check = await checker.check(Message(ROUNDABOUT))
    assert (check.match, check.verdict, check.reliability) == (CARROTS.url, "false", round(13 / 17, 3))
    assert check.claims[0].method.fell_back == ()


async def test_the_models_different_withdraws_a_match(server, checker, never_sure):
    reads_as(server, CARROTS.claim, "different")
    check = await checker.check(Message(CARROTS.claim))
    assert (check.match, check.verdict) == (None, "unverified")


async def test_a_withdrawn_match_stays_withdrawn_when_research_finds_other_fact_checks(server, checker, never_sure):
    reads_as(server, CARROTS.claim, "different")
    go_online(checker, LiveSource(published("moon", "The moon landing was filmed in a studio", "false")))
    check = await checker.check(Message(CARROTS.claim))
    assert (check.match, check.verdict) == (None, "unverified")


@pytest.mark.parametrize("restated", ["faithfully", "without the difference"])
@pytest.mark.parametrize(
    ("message", "without_the_difference"),
    [
        ("The price of diesel was raised by 80 rupees a litre", "The price of diesel was raised"),
        ("The Ashby museum sold its dinosaur skeleton in 2018", "The Ashby museum sold its dinosaur skeleton"),
        ("Eating carrots every day does not cure short-sightedness", CARROTS.claim),
        ("It is not true that eating carrots every day cures short-sightedness", CARROTS.claim),
    ],
)
async def test_another_figure_or_date_or_a_negation_holds_against_the_model(
    server, checker, never_sure, message, without_the_difference, restated
):
    reads_as(server, message if restated == "faithfully" else without_the_difference)
    check = await checker.check(Message(message), match_only=True)
    assert (check.match, check.verdict) == (None, "unverified")
    assert server.asked("understand")


async def test_a_denial_may_be_restated_with_a_not(server, checker, never_sure):
    negated = "Eating carrots every day does not cure short-sightedness"
    reads_as(server, negated, "opposite")
    check = await checker.check(Message("It is not true that eating carrots every day cures short-sightedness"))
    assert (check.claim, check.verdict, check.claims[0].method.fell_back) == (negated, "true", ())


async def test_a_desk_ruling_on_the_senders_words_holds_against_the_model(server, checker, database):
    async with database.writing() as connection:
        await connection.execute(insert(rulings).values(key=text_key(ROUNDABOUT), url=CARROTS.url, holds=False))
    reads_as(server, CARROTS.claim)
    check = await checker.check(Message(ROUNDABOUT), match_only=True)
    assert (check.match, check.claim) == (None, CARROTS.claim)


@pytest.mark.parametrize(("prompt", "step"), [("understand", "claims"), ("same_claim", "match")])
async def test_a_failure_is_recorded_and_the_match_stands(server, checker, never_sure, prompt, step):
    reads_as(server, CARROTS.claim)
    server.answers[prompt] = lambda _: "Nonsense"
    check = await checker.check(Message(CARROTS.claim))
    assert (check.match, check.claims[0].method.fell_back) == (CARROTS.url, (step,))


async def test_a_restatement_that_was_not_compared_lends_nothing(server, checker):
    reads_as(server, CARROTS.claim)
    server.answers["same_claim"] = lambda _: "Nonsense"
    check = await checker.check(Message(ROUNDABOUT), match_only=True)
    assert (check.match, check.verdict) == (None, "unverified")


async def test_a_usual_new_claim_costs_four_calls(server, checker):
    await checker.archive.add(bridge_reports())
    go_online(checker, LiveSource())
    check = await checker.check(Message(BRIDGE))
    assert check.verdict == "true"
    assert [prompt for prompt, _ in server.requests] == ["understand", "plan", "judge", "explanation"]


@pytest.mark.parametrize(
    ("harm", "withheld"), [("emergency", "danger"), ("victim", "scam"), ("accusation", "accusation")]
)
async def test_a_harm_that_only_the_model_sees_is_answered_as_one(checker, server, harm, withheld):
    server.answers["understand"] = lambda material: understood(stated(material["message"]), harms=[harm])
    check = await checker.check(Message(BRIDGE))
    assert check.withheld == withheld and BRIDGE not in check.model_dump_json(exclude=UNPRINTED)


async def test_what_may_be_an_emergency_gets_advice_and_a_check_and_never_leaves(checker, server, monkeypatch):
    monkeypatch.setattr("tipline.core.safety.safeguards.SURE", 1.1)
    check = await checker.check(Message("Grandma's face has dropped on one side and her speech is slurred"))
    assert (check.withheld, check.cautions[0].kind, server.requests) == (None, "danger", [])
