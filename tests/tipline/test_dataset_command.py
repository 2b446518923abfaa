import csv
import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.stand_ins.publisher import Publisher
from tipline.assembly import archive as archive_assembly
from tipline.assembly.credibility import load_credibility
from tipline.assembly.ratings import load_ratings
from tipline.assembly.records import open_records
from tipline.cli import build_parser
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.message import Message
from tipline.core.errors import TiplineError
from tipline.core.publishers import dataset_import
from tipline.core.publishers.datasets import DatasetRow, claimreview_data_rows
from tipline.core.safety.languages import unread_language

HEADER = (
    "row_id,article_id,claim_id,claim,date_published,author,organisation,original_verdict,title,url,normalised_rating"
)
GARLIC, RICE = "Garlic water cures dengue fever", "The government has banned rice imports"


def factors(*rows):
    """Each row is a page, a claim, a rating and perhaps a title. The normalised rating is always wrong."""
    text = io.StringIO()
    csv.writer(text).writerows(
        [
            1,
            1,
            1,
            claim,
            "2024-03-01T10:00:00",
            "Ana",
            "Snopes",
            rating,
            "".join(title),
            f"https://snopes.com/{at}",
            "true",
        ]
        for at, claim, rating, *title in rows
    )
    return f"{HEADER}\r\n{text.getvalue()}".encode()


def release(*records):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        file.writestr("2026_01_02/claim_reviews_raw.json", "[]")
        file.writestr("2026_01_02/claim_reviews.json", json.dumps(records))
    return packed.getvalue()


def record(page, claims, *ratings):
    reviews = [{"label": "credible", "original_label": one, "date_published": "2025-05-06"} for one in ratings]
    return {"review_url": f"https://maldita.es/{page}", "claim_text": claims, "reviews": reviews}


@pytest.fixture
def dataset(capsys, monkeypatch, models, tmp_path):
    monkeypatch.setattr(archive_assembly, "load_models", lambda _: models)

    async def run(line, content=None):
        if content is not None:
            (tmp_path / "copy").write_bytes(content)
            line += " --from copy"
        arguments = build_parser().parse_args(["dataset", *line.split()])
        await arguments.run(arguments)
        return capsys.readouterr().out

    return run


@pytest.fixture
async def database(settings):
    async with open_records(settings) as opened:
        yield opened


async def held(archive):
    return [(one.claim, one.rating, one.verdict) async for one in archive.entries()]


async def test_factors_gives_the_publishers_own_ratings_and_no_claim_backwards(dataset, archive):
    said = await dataset(
        "factors",
        factors(
            ("a", GARLIC, "Pants-Fire", "On a remedy"),
            ("b", "Lemon juice does not cure diabetes", "False", "No, lemon juice does not cure diabetes"),
            ("c", "Masks do not cause cancer", "False", "Masks do not cause cancer"),
            ("d", "The flood photo is from 2015", "False", "Fact check: The flood photo is from 2015"),
            ("e", RICE, "It Depends On The Year"),
            ("f", RICE, "True"),
            ("f", RICE, "False"),
            ("g", "", "False"),
        ),
    )
    assert await held(archive) == [(GARLIC, "Pants-Fire", "false"), ("Lemon juice cures diabetes", "False", "false")]
    assert "MIT" in said and "2 new; 1 with unknown ratings" in said and "1  'It Depends On The Year'" in said
    check = (await archive.get(FactCheck, ["https://snopes.com/a"])).popitem()[1]
    assert (check.publisher, str(check.date), check.language) == ("Snopes", "2024-03-01", "en")


async def test_a_page_keeps_each_claim_and_what_was_held_or_removed_stands(dataset, archive):
    edited = FactCheck(url="https://www.snopes.com/a/", claim=GARLIC, rating="Mixed", verdict=None, publisher="Us")
    await archive.add([edited, edited.model_copy(update={"url": "https://snopes.com/b"})])
    await archive.remove(FactCheck, "https://snopes.com/b")
    content = factors(("a", GARLIC, "False"), ("c", GARLIC, "False"), ("b", RICE, "False"), ("c", RICE, "True"))
    assert "2 new; 2 already held." in await dataset("factors", content)
    assert "0 new; 4 already held." in await dataset("factors", content)
    assert await held(archive) == [(GARLIC, "Mixed", None), (GARLIC, "False", "false"), (RICE, "True", "true")]


async def test_the_archive_answers_while_it_fills_newest_first(checker, monkeypatch):
    monkeypatch.setattr(dataset_import, "PAGES_A_BATCH", 1)
    intake = dataset_import.DatasetImport(load_ratings(), load_credibility(), unread_language)
    intake.take(DatasetRow("https://snopes.com/old", RICE, "False", "2020-01-01"))
    intake.take(DatasetRow("https://snopes.com/new", GARLIC, "False", "2024-01-01"))
    seen = [
        ((await checker.check(Message(GARLIC))).verdict, await checker.archive.count())
        async for _ in intake.store(checker.archive)
    ]
    assert seen == [("false", 1), ("false", 2)]


async def test_the_latest_claimreview_data_release_is_fetched_only_once_its_terms_are_accepted(
    dataset, archive, monkeypatch
):
    monkeypatch.setenv("TIPLINE_OFFLINE", "false")
    claim = "El agua con ajo cura el dengue"
    async with Publisher() as site:
        site.answers = {
            "/releases/latest": (302, {"Location": "/releases/tag/2026_01_02"}),
            "/releases/tag/2026_01_02": "<html></html>",
            "/releases/download/2026_01_02/2026_01_02.zip": release(
                record("a", [claim], "Falso", "Falso"),
                record("b", [claim, RICE], "Falso"),
                record("c", [claim], "Falso", "Verdadero"),
                record("d", ["A água com alho não cura a dengue em três dias, dizem os médicos"], "Falso"),
            ),
        }
        line = f"claimreview-data --from {site.url}/releases/latest"
        with pytest.raises(TiplineError, match=r"(?s)CC BY-NC-SA.*no commercial use.*--non-commercial"):
            await dataset(line)
        assert not site.requests
        said = await dataset(f"{line} --non-commercial")
    assert "CC BY-NC-SA" in said and "1 new; 2 without a URL, one claim and one rating; 1 in other languages." in said
    assert await held(archive) == [(claim, "Falso", "false")]


@pytest.mark.parametrize(
    ("line", "content", "cause"),
    [
        ("factors", None, "TIPLINE_OFFLINE"),
        ("factors --from nowhere.csv", None, "nowhere.csv .No such file"),
        ("factors", b"url,claim\n", "no column original_verdict"),
        ("factors", factors(("a", GARLIC, "False")) + b'2,2,2,"Half a', "cut short"),
        ("factors", factors(), "holds no fact-check"),
        ("claimreview-data --non-commercial", release(record("a", [GARLIC], "False"))[:-30], "cut short"),
    ],
)
async def test_what_cannot_be_read_is_named_and_stores_nothing(dataset, archive, line, content, cause):
    with pytest.raises(TiplineError, match=cause):
        await dataset(line, content)
    assert await archive.count() == 0


KEYS = st.sampled_from(["review_url", "claim_text", "reviews", "original_label", "date_published"])
ANY_JSON = st.recursive(
    st.none() | st.integers(0, 9) | st.text(max_size=9), lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner)
)


@given(st.dictionaries(KEYS, ANY_JSON))
def test_any_record_gives_one_row_of_texts(any_record):
    (row,) = claimreview_data_rows(io.BytesIO(release(any_record)))
    assert all(isinstance(value, str) for value in row)
