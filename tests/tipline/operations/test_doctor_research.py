import pytest

from tests.stand_ins import search_services as services
from tests.stand_ins.internet import open_internet, status
from tipline.operations.doctor.advice import Advice
from tipline.operations.doctor.research import live_sources
from tipline.settings import Settings


@pytest.fixture
async def told(monkeypatch, tmp_path):
    """What the probe says of the named sources, each of which is a stand-in."""
    replies = {
        "SearXNG": services.searxng([]),
        "GDELT": services.gdelt(),
        "ABC": services.feed(),
        "Divaina": status(403),
    }

    async def probe(names):
        monkeypatch.setenv("TIPLINE_LIVE_SOURCES", names)
        return await live_sources(Settings.load())

    async with open_internet() as internet:
        host = f"http://127.0.0.1:{internet.port}"
        for name, reply in replies.items():
            internet.serve(f"{host}/{name}", reply)
        (tmp_path / "own.toml").write_text("".join(f'[{name}]\nurl = "{host}/{name}"\n' for name in replies))
        monkeypatch.setenv("TIPLINE_LIVE_SOURCES_FILE", str(tmp_path / "own.toml"))
        monkeypatch.setenv("TIPLINE_OFFLINE", "false")
        yield probe


async def test_with_no_engine_it_says_what_is_out_of_reach_and_why(told):
    with pytest.raises(Advice) as advice:
        await told("GDELT, ABC, Divaina")
    assert str(advice.value) == (
        "Research can reach the archive, GDELT, and only the latest stories of ABC; it cannot reach the open web"
        " (it needs TIPLINE_SEARXNG_URL or TIPLINE_BRAVE_KEY) or Divaina (no answer; the log says why)."
    )


async def test_an_engine_opens_the_web_and_a_papers_older_stories(told):
    assert await told("SearXNG, ABC") == "Research can reach the archive, the open web (through SearXNG), ABC."


async def test_offline_it_reaches_only_the_archive():
    assert "only the archive, since TIPLINE_OFFLINE" in await live_sources(Settings.load())
