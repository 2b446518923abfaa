import datetime

import pytest

from tests.core.archive.files.test_columns import mapped
from tests.core.archive.files.test_tables import SAVED_AS, delimited
from tipline.core.domain.entries import Article, FactCheck

RUMOUR, SUMMARY, URL = "Mangoes cure asthma", "Doctors know of no fruit that cures it.", "https://factseeker.lk/mango"
FACT_CHECKS = [
    ["ID", "Title", "Summary", "URL", "Language", "Report Status", "Imported?"],
    ["1", RUMOUR, SUMMARY, URL, "en", "published", "false"],
    ["2", "A draft", "Not yet agreed.", f"{URL}/2", "en", "unpublished", "false"],
    ["3", "Taken back", "A mistake.", f"{URL}/3", "en", "paused", "false"],
    ["4", "No link", "Sent only in chats.", "", "en", "published", "false"],
    ["1", "On asthma", "Inhalers open the airways.", f"{URL}/5", "und"],
]
ITEMS = [
    [
        "Claim",
        "Item page URL",
        "Status",
        "Created by",
        "Submitted at",
        "Social Media Posted at",
        "Report Published at",
        "Number of media",
        "Tags",
        "Link",
        "Source",
        "Description",
    ],
    [
        RUMOUR,
        "https://check.example/1",
        "False",
        "Ana",
        "2024-01-02 09:00:00",
        "",
        "2024-01-05 10:00:00",
        "2",
        "",
        URL,
        "WhatsApp",
        "Sent by my aunt",
    ],
    ["Tea is banned", "https://check.example/2", "False", "Ana", "2024-01-03 09:00:00", "", "", "1", "", "", "", ""],
]
FEED = [
    ["Fact-check title", "Fact-check summary", "Fact-check URL", "Tags", "Workspace", "Updated at", "Rating"],
    [RUMOUR, SUMMARY, URL, "health", "Desk", "1704448800", "false"],
]


@pytest.mark.parametrize("name", SAVED_AS)
@pytest.mark.parametrize("kind", [FactCheck, Article])
def test_published_fact_checks_come_in_as_articles_without_their_titles(read, name, kind):
    result = read(SAVED_AS[name](FACT_CHECKS), name, kind)
    assert result.entries == [
        Article(url=URL, text=SUMMARY, tier=1, publisher="FactSeeker", language="en", awaits_rating=True),
        Article(url=f"{URL}/5", text="Inhalers open the airways.", tier=1, publisher="FactSeeker", awaits_rating=True),
    ]
    assert "no claim or rating, so its summaries come in as unrated articles" in result.said
    assert all(said in result.said for said in ("skipped: its report is 'unpublished'", "'paused'", "skipped: no url"))


@pytest.mark.parametrize("export", [FACT_CHECKS[:2], FEED])
def test_an_export_is_known_with_an_added_column_and_retyped_names(read, export):
    rows = [["Notes", *(name.upper().replace("-", " ") for name in export[0])], ["Ask Ana", *export[1]]]
    assert [one.text for one in read(delimited(rows), "a.csv").entries] == [SUMMARY]


def test_claims_that_a_desk_adds_to_a_feed_are_read(read):
    rows = [[*FEED[0], "Claim"], [*FEED[1], "Fruit cures asthma"]]
    assert [(one.claim, one.verdict) for one in read(delimited(rows), "a.csv").entries] == [
        ("Fruit cures asthma", "false")
    ]


def test_explainers_are_articles_but_a_table_with_one_more_column_is_not(read):
    rows = [["ID", "Title", "Description", "URL", "Language"], FACT_CHECKS[-1]]
    assert [(one.kind, one.title) for one in read(delimited(rows), "a.csv").entries] == [("article", "On asthma")]
    assert read(delimited([[*row, "Outcome"] for row in rows]), "a.csv").failed


def test_published_items_are_fact_checks_and_custom_fields_stay_private(read):
    assert read(delimited(ITEMS), "a.csv").said.endswith("give --publisher NAME.")
    result = read(delimited(ITEMS), "a.csv", mapping=mapped(publisher="Desk"))
    date = datetime.date(2024, 1, 5)
    assert result.entries == [
        FactCheck(url=ITEMS[1][1], claim=RUMOUR, rating="False", verdict="false", publisher="Desk", date=date)
    ]
    assert "line 3: skipped: its report is not published" in result.said


@pytest.mark.parametrize(("pair", "urls"), [("url=Link", [URL]), ("date=Submitted at", [ITEMS[1][1], ITEMS[2][1]])])
def test_a_mapping_takes_public_links_or_unpublished_items(read, pair, urls):
    assert [one.url for one in read(delimited(ITEMS), "a.csv", mapping=mapped(pair, publisher="Desk")).entries] == urls


def test_a_feeds_title_is_the_claim_only_if_the_operator_says_so(read):
    result = read(delimited(FEED), "a.csv")
    assert result.entries == [Article(url=URL, text=SUMMARY, tier=1, publisher="Desk", awaits_rating=True)]
    assert '--column "claim=Fact-check title"' in result.said
    assert read(delimited(FEED), "a.csv", mapping=mapped("claim=Fact-check title")).entries == [
        FactCheck(url=URL, claim=RUMOUR, rating="false", verdict="false", publisher="Desk", summary=SUMMARY)
    ]


def test_verified_is_true_only_in_an_export_of_check(read):
    item = [*ITEMS[1][:2], "Verified", *ITEMS[1][3:]]
    other = [["claim", "rating", "url"], [RUMOUR, "Verified", URL]]
    for rows, verdict in (([ITEMS[0], item], "true"), (other, None)):
        (check,) = read(delimited(rows), "a.csv", mapping=mapped(publisher="Desk")).entries
        assert (check.rating, check.verdict) == ("Verified", verdict)
