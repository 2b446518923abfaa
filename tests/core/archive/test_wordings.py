import pytest

from tests.core.archive.samples import BRIDGE, RICE, found
from tipline.core.archive.search_log import Probe
from tipline.core.archive.store import Change
from tipline.core.archive.vectors import claim_parts, encoder_inputs
from tipline.core.domain.entries import Note
from tipline.core.domain.verdict import Verdict

ROMANISED = "kelani palama kadan watila kiyanne aththada"
ADDED = {
    "wordings": ("Se cayó el puente de Kelani", ROMANISED),
    "worldwide": True,
    "timeless": True,
    "note": Note(en="It stands.", es="Sigue en pie.", si="එය පවතී."),
}
WORDED = BRIDGE.model_copy(update=ADDED)


def test_romanised_sinhala_is_embedded_in_sinhala_script():
    last = encoder_inputs(WORDED)[-1]
    assert (last.text, last.english) == (ROMANISED, None)
    assert "පාලම" in last.multilingual


async def test_the_claim_and_its_wordings_can_be_told_from_the_context(archive):
    await archive.add([WORDED.model_copy(update={"title": "No, it stands"}), RICE])
    worded, plain = await archive.exact(urls=[BRIDGE.url, RICE.url])
    assert [part.text for part in worded.parts] == [BRIDGE.claim, "No, it stands", *WORDED.wordings]
    assert [part.text for part in claim_parts(worded.entry, worded.parts)] == [BRIDGE.claim, *WORDED.wordings]
    assert [part.text for part in claim_parts(plain.entry, plain.parts)] == [RICE.claim]


async def test_a_wording_leads_to_its_fact_check_from_either_script(archive, search):
    await archive.add([WORDED])
    assert await found(search, "palama kadan watila") == await found(search, "පාලම කඩන් වැටිලා") == [BRIDGE.url]


async def test_many_wordings_do_not_crowd_out_other_fact_checks(archive, search):
    crowd = BRIDGE.model_copy(update={"wordings": tuple(f"Kelani bridge collapsed {number}" for number in range(20))})
    others = [RICE.model_copy(update={"url": f"{RICE.url}/{n}", "claim": f"A bridge costs {n}"}) for n in range(4)]
    await archive.add([crowd, *others])
    assert len(await search.fact_checks([Probe("Kelani bridge collapsed")], 3)) == 3
    assert len(await search.fact_checks([Probe("Kelani bridge collapsed")], 9)) == 5


async def test_a_record_that_omits_them_keeps_them(archive):
    await archive.add([WORDED])
    assert await archive.add([BRIDGE]) == [Change.UNCHANGED]


@pytest.mark.parametrize(
    ("change", "kept"),
    [
        ({"wordings": ()}, {"worldwide", "timeless", "note"}),
        ({"verdict": Verdict.TRUE}, {"wordings", "worldwide", "timeless"}),
        ({"country": "LK"}, {"wordings", "timeless", "note"}),
        ({"claim": "Mangoes cure asthma"}, set()),
    ],
)
async def test_what_no_longer_fits_is_dropped(archive, change, kept):
    await archive.add([WORDED])
    await archive.add([BRIDGE.model_copy(update=change)])
    (held,) = [entry async for entry in archive.entries()]
    assert {name for name in ADDED if getattr(held, name)} == kept
