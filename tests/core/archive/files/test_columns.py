import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.archive.files.samples import CHECKS, HEADER, REVIEWS, ROWS, TABLE
from tests.core.archive.files.test_tables import SAVED_AS, delimited
from tipline.core.archive.files.columns import parse_mapping
from tipline.core.domain.entries import FactCheck
from tipline.core.errors import TiplineError

OWN = ["Qué se dijo", "Sello", "Quién", "Página", "Día"]
PAIRS = [f"{field}={name}" for field, name in zip(HEADER, OWN, strict=True)]


def mapped(*pairs, publisher=None):
    return parse_mapping(pairs, FactCheck, publisher)


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_refusal_names_the_columns_and_flags_with_which_the_file_is_then_read(read, name):
    content = SAVED_AS[name]([["Claims"], OWN, TABLE[0], OWN, *TABLE[1:]])
    assert read(content, name).said.endswith(
        "it has 'Qué se dijo', 'Sello', 'Quién', 'Página', 'Día';"
        " give --column claim=NAME --column rating=NAME --publisher NAME --column url=NAME."
    )
    result = read(content, name, mapping=mapped(*PAIRS))
    assert (result.entries, result.said) == (CHECKS, "")


def test_json_keys_are_mapped_too_and_the_advice_is_given_once(read):
    rows = [dict(zip(OWN, cells, strict=True)) for cells in TABLE]
    assert read(rows).said.count("it has 'Qué se dijo'") == 1
    assert read([{"count": 3, "rows": rows}], mapping=mapped(*PAIRS)).entries == CHECKS


@given(st.permutations(HEADER), st.sampled_from([str, str.upper, " {}: ".format]))
def test_a_mapping_overrules_every_usual_meaning(read, names, typed):
    mapping = mapped(*(f"{field.title()} = {typed(name)}" for field, name in zip(HEADER, names, strict=True)))
    assert read(delimited([names, *TABLE]), "a.csv", mapping=mapping).entries == CHECKS


def test_a_mapping_settles_two_like_columns_or_reads_neither(read):
    content = delimited([["Date (claim)", *HEADER[:4], "Date (check)"], *(["2020-01-01", *row] for row in TABLE)])
    assert "choose one with --column date=NAME" in read(content, "a.csv").said
    assert read(content, "a.csv", mapping=mapped("date=date (check)")).entries == CHECKS
    assert [check.date for check in read(content, "a.csv", mapping=mapped("date=")).entries] == [None] * 3


@pytest.mark.parametrize("name", ["Fehca", "Date (check)"])
def test_a_mapped_column_that_is_not_there_is_refused_not_guessed(read, name):
    result = read(delimited([HEADER, *TABLE]), "a.csv", mapping=mapped(f"date={name}"))
    assert result.failed and f"no column for the date ('{name}'): it has 'claim'" in result.said


@pytest.mark.parametrize(("column", "first"), [("Publisher", "Mesa"), ("Source", "Ours"), ("Other", "Ours")])
def test_the_publisher_fills_gaps_and_overrules_only_a_vague_column(read, column, first):
    rows = [[*HEADER[:2], column, *HEADER[3:]], TABLE[0], [*TABLE[1][:2], " ", *TABLE[1][3:]]]
    result = read(delimited(rows), "a.csv", mapping=mapped(publisher="Ours"))
    assert [check.publisher for check in result.entries] == [first, "Ours"]


def test_a_refusal_warns_of_a_vague_publisher_column(read):
    said = read(delimited([[*OWN, "Fuente"], *TABLE]), "a.csv").said
    assert said.endswith("and --publisher NAME unless 'Fuente' names the fact-checker.")


def test_the_publisher_fills_json_rows_and_markup(read):
    rows = [{key: value for key, value in ROWS[0].items() if key != "publisher"}, REVIEWS[1] | {"author": None}]
    assert "give --publisher NAME" in read(rows).said
    assert [check.publisher for check in read(rows, mapping=mapped(publisher="Ours")).entries] == ["Ours"] * 2


@pytest.mark.parametrize(
    ("pairs", "publisher", "cause"),
    [
        (["Sello=rating"], None, "the fields are claim, rating"),
        (["claim"], None, "must be FIELD=NAME"),
        (["tier=Level"], None, "the fields are"),
        (["claim=A", "claim=B"], None, "two columns for the claim"),
        ([], " ", "takes a name"),
    ],
)
def test_a_mistaken_mapping_names_its_cause(pairs, publisher, cause):
    with pytest.raises(TiplineError, match=cause):
        mapped(*pairs, publisher=publisher)
