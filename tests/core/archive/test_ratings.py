import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipline.assembly.ratings import load_ratings
from tipline.core.archive.ratings import Ratings
from tipline.core.data_files import read_toml, shipped
from tipline.core.errors import TiplineError

SHIPPED = shipped("tipline.core.archive", "ratings.toml")
RATINGS = Ratings.read([SHIPPED])
PHRASES = [(words, verdict) for verdict, phrases in read_toml(SHIPPED).items() for words in phrases]


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("Pants on Fire!", "false"),
        ("half-true", "misleading"),
        ("ENGANOSO", "misleading"),
        ("Verdadero, pero…", "misleading"),
        ("❌ Falso", "false"),
        ("අසත්යයි", "false"),
        ("සත්‍ය නොවේ", "false"),
        ("සත්‍යයි", "true"),
        ("අසත්‍යයි / False", "false"),
        ("Missing Context/සන්දර්භය රහිතයි", "misleading"),
        ("பொய் / False", "false"),
        ("Verdadero (True)", "true"),
        ("Factual", "true"),
        ("Partially Factual", "misleading"),
        ("Misinformation", "false"),
        ("No evidence", "unverified"),
        ("False. The video is from 2015", "false"),
    ],
)
def test_known_words_have_their_verdict(words, verdict):
    assert RATINGS.verdict(words) == verdict


@pytest.mark.parametrize(
    "words",
    [
        "",
        "5",
        "No",
        "True?",
        "True/False",
        "සත්‍යයි / False",
        "සත්‍ය නොවන / True",
        "True (in part)",
        "Not false",
        "No, es verdad",
        "True. Except for the date",
        "False - half true",
    ],
)
def test_other_words_are_never_guessed(words):
    assert RATINGS.verdict(words) is None


@given(
    st.sampled_from(PHRASES), st.sampled_from([str.upper, str.title]), st.sampled_from(["{}", " {}. ", '"{}"', "¡{}!"])
)
def test_case_and_marks_change_nothing(phrase, case, frame):
    assert RATINGS.verdict(frame.format(case(phrase[0]))) == phrase[1]


@given(st.sampled_from(PHRASES), st.sampled_from(["not {}", "no es {}", "{} නොවේ", "un{}", "{}?"]))
def test_nothing_denied_or_doubted_is_true(phrase, frame):
    assert RATINGS.verdict(frame.format(phrase[0])) != "true"


def test_the_operators_file_adds_and_overrules(tmp_path, monkeypatch):
    (tmp_path / "own.toml").write_text('misleading = ["Full Flop", "SATIRE"]')
    monkeypatch.setenv("TIPLINE_RATINGS_FILE", "own.toml")
    assert [load_ratings().verdict(words) for words in ("full flop", "satire", "false")] == [
        "misleading",
        "misleading",
        "false",
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('fake = ["a"]', "the lists are"),
        ('true = "a"', "as a list"),
        ('true = ["5"]', "score"),
        ('true = ["a"]\nfalse = ["A"]', "two verdicts"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, content, cause):
    (tmp_path / "own.toml").write_text(content)
    with pytest.raises(TiplineError, match=cause):
        Ratings.read([tmp_path / "own.toml"])
