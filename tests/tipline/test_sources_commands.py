import pytest

from tests.stand_ins.publisher import Publisher, Story
from tipline.assembly import archive as archive_assembly
from tipline.cli import build_parser
from tipline.core.errors import TiplineError
from tipline.operations.source_refresh import refresh_due
from tipline.settings import Settings


@pytest.fixture
async def site(monkeypatch, tmp_path, models):
    async with Publisher() as site:
        site.stories = [Story("garlic", "No, garlic water does not cure dengue"), Story("floods", "About the floods")]
        (tmp_path / "sources.toml").write_text(
            "shipped = false\n"
            + "".join(
                f'[{name}]\npublisher = "Desk"\nreader = "feed"\nurl = "{site.url}/{path}"\ndelay_seconds = 0\n'
                for name, path in (("desk", "feed"), ("moved", "old-feed"))
            )
        )
        monkeypatch.setenv("TIPLINE_SOURCES_FILE", str(tmp_path / "sources.toml"))
        monkeypatch.setenv("TIPLINE_OFFLINE", "false")
        monkeypatch.setattr(archive_assembly, "load_models", lambda _: models)
        yield site


@pytest.fixture
def tipline(capsys):
    async def run(line):
        arguments = build_parser().parse_args(line.split())
        status = await arguments.run(arguments)
        return status, [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return run


async def test_ingest_counts_each_source_and_sources_remembers(site, tipline):
    error = f"moved: {site.url}/old-feed answered HTTP 404."
    heads = "source found new updated already known skipped failed waiting"
    assert await tipline("ingest --sources desk --limit 1") == (0, [heads, "desk 2 1 0 0 0 0 1"])
    site.stories.insert(0, Story("rain", "About the rain"))
    assert await tipline("ingest --sources") == (1, [heads, "desk 3 2 0 1 0 0 0", "moved 0 0 0 0 0 0 0", "", error])
    status, (_, desk, *rest) = await tipline("sources")
    assert desk.startswith("desk ok 20") and desk.endswith(" 1 2 0 0")
    assert (status, rest) == (1, ["moved error never 0 0 0 0", "", error])


async def test_an_unknown_name_is_answered_with_the_known_ones(site, tipline):
    with pytest.raises(TiplineError, match="the sources are desk, moved"):
        await tipline("ingest --sources dsek")


async def test_the_worker_fills_the_archive_and_then_waits_its_turn(site, database, archive):
    await refresh_due(Settings.load(), database, archive)
    assert await archive.count() == 2
    site.requests.clear()
    await refresh_due(Settings.load(), database, archive)
    assert not site.requests


async def test_nothing_is_fetched_offline(site, tipline, database, archive, monkeypatch):
    monkeypatch.setenv("TIPLINE_OFFLINE", "true")
    await refresh_due(Settings.load(), database, archive)
    with pytest.raises(TiplineError, match="TIPLINE_OFFLINE"):
        await tipline("ingest --sources")
    assert not site.requests


async def test_a_trial_shows_what_each_post_gives_and_stores_nothing(site, tipline, settings):
    site.stories.append(Story("tax", "On the tax", 2, reviews={"Is the tax on rice being doubled?": "Hmm\x1b[2J"}))
    status, lines = await tipline("sources --try desk")
    assert status == 0
    assert lines[:6] == [
        f"{site.url}/feed",
        "listed 3 posts",
        site.link("garlic"),
        "claim Garlic water cures dengue",
        "rating False (false, inferred from the headline)",
        f"date {site.stories[0].published.date()}",
    ]
    assert "unrated no ClaimReview; no stated claim; no stated rating; the headline does not settle it" in lines
    assert "desk: 3 tried, 1 with a verdict, 0 failed. Nothing was stored." in lines
    assert "\x1b" not in "".join(lines) and not any(settings.home.iterdir())


@pytest.mark.parametrize(
    ("path", "answer", "said"),
    [
        ("/feed", 403, "failed at the listing: {}/feed answered HTTP 403."),
        ("/checks/garlic/", 403, "failed at fetching the page: {}/checks/garlic/ answered HTTP 403."),
        ("/checks/garlic/", 429, "desk: 1 tried, 0 with a verdict, 1 failed. Nothing was stored."),
        ("/checks/garlic/", "<html></html>", "failed at reading the page: {}/checks/garlic/ has no readable text."),
        ("/robots.txt", "User-agent: *\nDisallow: /", "failed at the listing: robots.txt does not allow {}/feed."),
    ],
)
async def test_a_trial_names_the_step_that_failed(site, tipline, path, answer, said):
    site.answers[path] = answer
    status, lines = await tipline("sources --try desk")
    assert status == 1 and said.format(site.url) in lines


async def test_a_trial_goes_through_a_sitemap_index_and_fails_without_a_verdict(site, tipline, tmp_path):
    (tmp_path / "sources.toml").write_text(
        f'shipped = false\n[old]\npublisher = "Desk"\nreader = "sitemap"\nurl = "{site.url}/index"\ndelay_seconds = 0'
    )
    site.stories = [Story(f"floods-{number}", "About the floods") for number in range(9)]
    site.answers["/index"] = "<sitemapindex><sitemap><loc>/sitemap.xml</loc></sitemap></sitemapindex>"
    status, lines = await tipline("sources --try old")
    assert (status, lines[-2]) == (1, "old: 5 tried, 0 with a verdict, 0 failed. Nothing was stored.")
    site.answers["/sitemap.xml"] = 403
    _, lines = await tipline("sources --try old")
    assert lines[1] == f"failed at the listing: {site.url}/sitemap.xml answered HTTP 403."


async def test_a_trial_needs_a_name(site, tipline):
    with pytest.raises(TiplineError, match="Name the source"):
        await tipline("sources --try")
    assert not site.requests
