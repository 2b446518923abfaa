"""What is sent to a model server, what it costs, and when it is not asked."""

from datetime import timedelta
from typing import Annotated

import pytest
from aiohttp import web
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from tests.stand_ins.model_server import model_server
from tipline.core.models import model_client, token_usage
from tipline.core.models.model_client import ModelClient, parsed
from tipline.core.models.time_allowance import time_allowance
from tipline.core.models.token_usage import TokenUsage, Used
from tipline.core.text.masking import MASK

PERSONAL = (
    r"07[0-8][ -]?[1-9]{3}[ -]?[0-9]{4}",  # Phones
    r"\+94 ?7[0-8] ?[0-9]{3} ?[1-9]{4}",
    r"(\+34 )?[67][1-9]{2} ?[1-9]{3} ?[1-9]{3}",
    r"4[0-9]{3}([ -]?[1-9]{4}){3}",  # Cards and accounts
    r"ES[0-9]{2}( [0-9]{4}){5}",
    r"[5-9][1-9]{8}[VX]",  # Identity numbers
    r"19[5-9][1-9]{9}",
    r"[XYZ]?[1-9]{7,8}-?[A-H]",
    r"[a-z]{1,8}(\.[a-z0-9]{1,5})?@[a-z]{2,8}\.(com|lk|es)",
)
SENTENCES = ("Send it to {} now.", "¿Es fiable {}?", "මගේ අංකය {} වේ", "mage eka ({}) machan", "{}")
CODE_SENTENCES = ("Your OTP is {}.", "{} is your code", "Tu código es {}", "ඔබේ කේතය {} වේ", "mage PIN eka {}")


class Short(BaseModel):
    words: list[Annotated[str, Field(min_length=2, max_length=5)]]


@pytest.fixture
async def server():
    async with model_server() as started:
        yield started


@pytest.fixture
def connect(server, database):
    return lambda seconds=120, budget=None: ModelClient(
        f"{server.url}/v1", "mine", None, seconds, TokenUsage(database, budget)
    )


async def ask(client, **material):
    return await client.complete("readiness", Short, (), material)


async def test_personal_details_are_masked_wherever_they_stand_in_the_material(server, connect):
    await ask(
        connect(),
        message="Call 077 123 4567 or write to nimal@mail.example",
        pairs=[{"number": 1, "claim": "Card 4111 1111 1111 1111, NIC 199012345678"}],
        found=("Your OTP is 482913",),
    )
    assert server.asked("readiness") == [
        {
            "message": f"Call {MASK} or write to {MASK}",
            "pairs": [{"number": 1, "claim": f"Card {MASK}, NIC {MASK}"}],
            "found": [f"Your OTP is {MASK}"],
        }
    ]


async def test_a_claims_own_figures_and_dates_are_sent(server, connect):
    claim = "On 2024-03-15 the fee rose 12.5% to 4,500 rupees for 2,000,000 people"
    await ask(connect(), claim=claim)
    assert server.asked("readiness") == [{"claim": claim}]


@given(
    st.tuples(st.sampled_from(SENTENCES), st.one_of(st.from_regex(one, fullmatch=True) for one in PERSONAL))
    | st.tuples(st.sampled_from(CODE_SENTENCES), st.from_regex(r"[0-9]{4,8}|[0-9]{3}[ -][0-9]{3}", fullmatch=True))
)
def test_no_digit_or_address_of_a_personal_detail_is_left(case):
    sentence, detail = case
    sent = model_client._masked(sentence.format(detail))
    assert MASK in sent
    assert not any(character.isdigit() or character == "@" for character in sent)


async def test_length_limits_are_left_out_of_the_schema_and_checked_on_the_answer(server, connect):
    await ask(connect())
    assert server.schemas[0]["properties"]["words"]["items"] == {"type": "string"}
    assert parsed('{"words": ["fits"]}', Short) == Short(words=["fits"])
    assert parsed('{"words": ["too long"]}', Short) is None


async def test_tokens_are_counted_even_for_a_useless_answer(server, connect, database):
    await ask(connect())
    server.answers["readiness"] = lambda _: '{"words": ["cut o'
    await ask(connect())
    assert await TokenUsage(database).used() == Used(calls=2, prompt_tokens=200, completion_tokens=40)


async def test_a_spent_budget_stops_every_worker_until_the_next_day(server, connect, monkeypatch):
    assert [bool(await ask(connect(budget=240))) for _ in range(3)] == [True, True, False]
    assert len(server.requests) == 2
    tomorrow = token_usage._today() + timedelta(days=1)
    monkeypatch.setattr(token_usage, "_today", lambda: tomorrow)
    assert await ask(connect(budget=240))


async def test_after_a_timeout_nobody_waits_for_the_server_until_the_pause_is_over(server, connect, monkeypatch):
    client, server.hang = connect(seconds=0.1), True
    assert await ask(client) == ""
    client.seconds, server.hang = 120, False
    assert await ask(client, message="paused") == ""
    assert {"message": "paused"} not in server.asked("readiness")
    monkeypatch.setattr(client, "_paused_until", client._paused_until - model_client.PAUSE_SECONDS)
    assert await ask(client)


async def test_a_check_that_has_used_up_its_time_asks_no_more_and_others_still_do(server, connect):
    client = connect()
    with time_allowance(0):
        assert await ask(client) == "" and not server.requests
    assert await ask(client)


@pytest.mark.parametrize(("status", "calls"), [(400, 2), (429, 1), (503, 1)])
async def test_a_busy_server_is_left_alone_but_one_refused_request_stops_no_other(server, connect, status, calls):
    client, server.answers["readiness"] = connect(), lambda _: web.Response(status=status)
    assert [await ask(client), await ask(client)] == ["", ""]
    assert len(server.requests) == calls
