import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.core.archive.files.samples import CHECKS, ROWS
from tests.core.archive.files.test_meedan_check import FACT_CHECKS, SUMMARY, URL
from tests.core.archive.files.test_tables import delimited
from tipline.assembly import archive as archive_assembly
from tipline.assembly.archive import open_archive, open_search
from tipline.assembly.records import open_records
from tipline.cli import build_parser
from tipline.core.archive.files.exported import _checksum
from tipline.core.archive.unrated import close, listed, queue_rating
from tipline.core.archive.unrated_entries import UnratedEntries
from tipline.core.domain.entries import Article
from tipline.core.domain.verdict import Verdict
from tipline.core.errors import TiplineError
from tipline.settings import Settings

ARTICLE = {"url": "https://news.example/bridge", "text": "The bridge opened on Monday.\n\nIt cost a lot.", "tier": 2}


@pytest.fixture
def tipline(capsys, monkeypatch, models):
    monkeypatch.setattr(archive_assembly, "load_models", lambda _: models)  # Loaded once for all tests.

    async def run(*words):
        arguments = build_parser().parse_args(words)
        return await arguments.run(arguments) or 0, *capsys.readouterr()

    return run


def save(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def save_table(name, rows):
    Path(name).write_text(delimited(rows))


async def held(models):
    async with open_records(Settings.load()) as database:
        archive = await open_archive(Settings.load(), database, models)
        return [entry async for entry in archive.entries()], await archive.position()


async def test_a_second_run_changes_nothing_and_a_changed_row_updates(tipline, models, monkeypatch):
    monkeypatch.setattr("tipline.core.archive.files.ingestion.BATCH", 2)
    save("a.jsonl", [ROWS[0] | {"rating": "Cierto"}, *ROWS[1:], ROWS[0]])
    status, out, err = await tipline("ingest", "a.jsonl")
    assert (status, out) == (0, "3 new, 0 updated, 0 unchanged, 1 repeated, 0 skipped.\n")
    assert "3/3" in err
    first = await held(models)
    assert set(first[0]) == set(CHECKS)
    assert "0 new, 0 updated, 3 unchanged" in (await tipline("ingest", "a.jsonl"))[1]
    assert await held(models) == first
    save("a.jsonl", [ROWS[2] | {"rating": "False"}])
    assert "0 new, 1 updated" in (await tipline("ingest", "a.jsonl"))[1]
    assert [check.verdict for check in (await held(models))[0] if check.url == ROWS[2]["url"]] == ["false"]


async def test_a_dry_run_stores_nothing_and_foretells_the_real_one(tipline, models):
    save("a.jsonl", ROWS[:2])
    await tipline("ingest", "a.jsonl")
    before = await held(models)
    save("a.jsonl", [ROWS[0], ROWS[1] | {"rating": "Tall tale"}, ROWS[2], {}])
    status, out, err = await tipline("ingest", "a.jsonl", "--dry-run")
    assert await held(models) == before
    assert status == 0 and "line 4: skipped" in err
    assert all(said in out for said in (ROWS[2]["claim"], "1  rated 'True', read as true", "1  'Tall tale'"))
    counts = "1 new, 1 updated, 1 unchanged, 1 skipped."
    assert f"nothing was stored: {counts}" in out and (await tipline("ingest", "a.jsonl"))[1].startswith(counts)


@pytest.mark.parametrize(
    ("cells", "kept"),
    [
        ({}, ("Why", "LK")),
        ({"summary": ""}, ("", "LK")),
        ({"Seal": "False"}, ("", "LK")),
        ({"claim": "Tea"}, ("", None)),
    ],
)
async def test_a_table_without_a_column_keeps_the_stored_detail_while_it_fits(tipline, models, cells, kept):
    save("a.jsonl", [ROWS[2] | {"summary": "Why", "country": "LK"}])
    await tipline("ingest", "a.jsonl")
    row = {"claim": ROWS[2]["claim"], "Seal": "True", "url": ROWS[2]["url"]} | cells
    save_table("a.csv", [row, row.values()])
    await tipline("ingest", "a.csv", "--publisher", "Ours", "--column", "rating=Seal")
    (check,), _ = await held(models)
    assert (check.publisher, check.summary, check.country) == ("Ours", *kept)


@pytest.mark.parametrize(
    ("stored", "after"), [(SUMMARY * 9, SUMMARY * 9), (f"Oops. {SUMMARY}", SUMMARY)], ids=["story", "summary"]
)
async def test_a_summary_replaces_a_summary_but_not_the_whole_story(tipline, models, stored, after):
    save("a.jsonl", [{"url": URL, "text": stored}])
    await tipline("ingest", "--articles", "a.jsonl")
    save_table("a.csv", FACT_CHECKS[:2])
    await tipline("ingest", "a.csv")
    assert [article.text for article in (await held(models))[0]] == [after]


async def test_a_desks_rating_outlasts_its_unrated_summary(tipline, models, settings):
    save_table("a.csv", FACT_CHECKS[:2])
    await tipline("ingest", "a.csv")
    save("a.jsonl", [ROWS[2] | {"url": URL}])
    await tipline("ingest", "a.jsonl")
    before = await held(models)
    async with open_records(settings) as database:
        unrated = UnratedEntries(database, await open_archive(settings, database, models))
        await unrated.save_reading(await unrated.take_for_model(), CHECKS[0].model_copy(update={"url": URL}))
        assert await held(models) == before
        await unrated.archive.remove(Article, URL)
    assert (await tipline("ingest", "a.csv"))[1].startswith("0 new, 0 updated, 1 unchanged")


async def test_skipped_rows_fail_only_a_strict_run_and_a_missing_file_any_run(tipline):
    save("a.jsonl", [ROWS[0], {}])
    assert (await tipline("ingest", "a.jsonl"))[0] == 0
    assert (await tipline("ingest", "--strict", "a.jsonl"))[0] == 1
    status, out, err = await tipline("ingest", "missing.csv", "a.jsonl")
    assert (status, out) == (1, "0 new, 0 updated, 1 unchanged, 1 skipped.\n")
    assert "Cannot read missing.csv: no such file" in err
    assert "a.jsonl, line 2: skipped" in err


async def test_ingest_updates_a_free_index_and_leaves_a_busy_one_to_its_owner(tipline, settings, models):
    save("a.jsonl", ROWS)
    await tipline("ingest", "a.jsonl")
    assert json.loads((settings.home / "index/progress.json").read_text())["change"] == 3
    save("articles.jsonl", [ARTICLE])
    async with (
        open_records(settings) as database,
        open_search(settings, await open_archive(settings, database, models)) as search,
    ):
        assert (await tipline("ingest", "--articles", "articles.jsonl"))[0] == 0
        assert (await search.passages("when the bridge opened", 1))[0].article.url == ARTICLE["url"]


@pytest.mark.parametrize("name", ["out.jsonl", "out.jsonl.gz"])
async def test_an_export_restores_the_archive_in_another_home(tipline, models, monkeypatch, tmp_path, name):
    save("a.jsonl", [*ROWS, ROWS[0] | {"url": ARTICLE["url"], "rating": "Odd", "image": "a.jpg", "summary": "Why"}])
    save("articles.jsonl", [ARTICLE])
    await tipline("ingest", "a.jsonl")
    await tipline("ingest", "--articles", "articles.jsonl")
    before, _ = await held(models)
    assert "fact-checks: 4; articles: 1" in (await tipline("export", name))[2]
    assert "5 unchanged" in (await tipline("ingest", name))[1]
    monkeypatch.setenv("TIPLINE_HOME", str(tmp_path / "another"))
    await tipline("ingest", name)
    assert (await held(models))[0] == before
    assert isinstance(before[-1], Article)


async def test_unknown_ratings_are_listed_and_can_be_mapped_later(tipline, models, monkeypatch, tmp_path):
    save("a.jsonl", [row | {"rating": "Tall tale"} for row in ROWS])
    assert "3  'Tall tale'" in (await tipline("ingest", "a.jsonl"))[1]
    (tmp_path / "out.jsonl").write_text((await tipline("export"))[1], encoding="utf-8")
    (tmp_path / "own.toml").write_text('false = ["tall tale"]')
    monkeypatch.setenv("TIPLINE_RATINGS_FILE", "own.toml")
    assert (await tipline("ingest", "out.jsonl"))[1] == "0 new, 3 updated, 0 unchanged, 0 skipped.\n"
    assert {check.verdict for check in (await held(models))[0]} == {"false"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("ingest", "Name a file"),
        ("ingest a.jsonl --sources", "takes only --limit"),
        ("ingest --sources --dry-run", "takes only --limit"),
        ("ingest a.jsonl --limit 3", "only with --sources"),
        ("export out.xlsx", "JSON Lines"),
        ("export nowhere/out.jsonl", "Cannot write"),
        ("export .", "not a file"),
    ],
)
async def test_a_mistaken_command_gets_one_sentence(tipline, command, cause):
    with pytest.raises(TiplineError, match=cause):
        await tipline(*command.split())


async def test_a_review_in_doubt_gains_no_verdict_from_an_export_but_an_operators_row_is_trusted(tipline, models):
    claim, url = "The mayor of Galle did not resign", "https://desk.example/"
    review = {"claimReviewed": claim, "url": f"{url}review", "reviewRating": {"alternateName": "False"}}
    save("a.jsonl", [review, {"claim": claim, "url": f"{url}row", "rating": "False", "publisher": "Us"}])
    assert "1 may be a denial" in (await tipline("ingest", "a.jsonl"))[1]
    await tipline("export", "b.jsonl")
    assert (await tipline("ingest", "b.jsonl"))[1] == "0 new, 0 updated, 2 unchanged, 0 skipped.\n"
    assert [entry.verdict for entry in (await held(models))[0]] == [None, "false"]
    save("c.jsonl", [json.loads(line) | {"title": "Edited"} for line in (await tipline("export"))[1].splitlines()])
    assert "line 1: skipped: its claim may be" in (await tipline("ingest", "c.jsonl"))[2]


async def test_an_editors_rating_outlasts_the_same_review_but_not_a_corrected_one(tipline, models, settings):
    review = {"claimReviewed": "The mayor of Galle did not resign", "url": "https://desk.example/review"}
    save("a.jsonl", [review | {"reviewRating": {"alternateName": "False"}}])
    await tipline("ingest", "a.jsonl")
    async with open_records(settings) as database:
        async with database.writing() as connection:
            (waiting,) = await listed(connection, 0, 9)
            entry = await close(connection, waiting.change)
            await queue_rating(connection, entry, "The mayor of Galle resigned", Verdict.FALSE)
        await UnratedEntries(database, await open_archive(settings, database, models)).store_editor_ratings()
    assert (await tipline("ingest", "a.jsonl"))[1] == "0 new, 0 updated, 1 unchanged, 0 skipped.\n"
    save("a.jsonl", [review | {"reviewRating": {"alternateName": "Misleading"}}])
    assert (await tipline("ingest", "a.jsonl"))[1].startswith("0 new, 1 updated")


async def test_an_earlier_releases_export_is_repaired_at_fact_checkers_addresses(tipline, models):
    denial, debunk = "El limón no cura el cáncer", "No, el limón no cura el cáncer"
    shared = {"kind": "fact_check", "rating": "Falso", "verdict": "false", "publisher": "Newtral"}
    rows = [
        shared | {"url": "https://www.newtral.es/a", "claim": denial},
        shared | {"url": "https://www.newtral.es/b", "claim": debunk},
        shared | {"url": "https://www.newtral.es/c", "claim": denial, "as_published": None},
        shared | {"url": "https://desk.example/d", "claim": denial},
    ]
    save("old.jsonl", [row | {"checksum": _checksum(row)} for row in rows])
    assert "1 may be a denial" in (await tipline("ingest", "old.jsonl"))[1]
    stored = [(check.claim, check.verdict) for check in (await held(models))[0]]
    assert stored == [(denial, None), ("El limón cura el cáncer", "false"), (denial, "false"), (denial, "false")]


def test_an_ascii_terminal_gets_escapes_for_sinhala():
    save("a.jsonl", [ROWS[2] | {"rating": "අමුතු"}])
    command = [Path(sys.executable).with_name("tipline"), "ingest", "a.jsonl", "--dry-run"]
    run = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True)
    assert rb"1  '\u0d85" in run.stdout
