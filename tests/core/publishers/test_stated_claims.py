"""The claims here are model-written, in the forms that publishers put in a claim's place."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tipline.assembly.ratings import load_ratings
from tipline.core.domain.entries import FactCheck
from tipline.core.matching.verdict_reuse import decider
from tipline.core.publishers.stated_claims import with_rated_claim
from tipline.core.reports import phrases

RATINGS = load_ratings()
MASKS = "Masks do not work"
DENIAL = "රජය සහල් ආනයනය තහනම් කර නැහැ!"


def read(claim, rating="False", *, labelled=False, **keys):
    keys = {"url": "https://desk.example/a", "publisher": "The Desk", "verdict": RATINGS.verdict(rating)} | keys
    return with_rated_claim(FactCheck(claim=claim, rating=rating, **keys), labelled=labelled)


@pytest.mark.parametrize(
    ("published", "claim"),
    [
        ("Does garlic water cure dengue?", "Garlic water cures dengue"),
        ("Is Peru closing its ports?", "Peru is closing its ports"),
        ("Peru closes every port?", "Peru closes every port"),
        ("¿Chile vendió la isla de Pascua?", "Chile vendió la isla de Pascua"),
        ("Chile vendió la isla de Pascua?", "Chile vendió la isla de Pascua"),
        ("රජය සහල් ආනයනය තහනම් කළා ද ?", "රජය සහල් ආනයනය තහනම් කළා"),
        ("FACT CHECK: රජය සහල් ආනයනය අත්හිටුවයි?", "රජය සහල් ආනයනය අත්හිටුවයි"),
        ("No, garlic water does not cure dengue", "Garlic water cures dengue"),
        ("No, el limón no cura el cáncer", "El limón cura el cáncer"),
        ("Es falso que Perú no tenga puertos fluviales", "Perú no tiene puertos fluviales"),
        (f"Fact Check : {DENIAL}", "රජය සහල් ආනයනය තහනම් කර ඇත"),
        ("හෙට පාසල් වසා ඇති බවට ව්යාජ පුවතක්!", "හෙට පාසල් වසා ඇත"),
    ],
)
def test_a_question_or_a_marked_denial_becomes_the_claim_and_its_words_are_kept(published, claim):
    check = read(published)
    assert (check.claim, check.verdict, check.as_published.claim) == (claim, "false", published)


@pytest.mark.parametrize(
    ("published", "keys"),
    [
        (DENIAL, {}),
        (DENIAL, {"title": DENIAL}),
        (DENIAL, {"title": DENIAL, "labelled": True}),
        (DENIAL, {"title": "Rice imports continue"}),
        (DENIAL, {"title": "සහල් ආනයනය ගැන ඇත්ත කතාව"}),
        ("The mayor of Galle did not resign", {"title": "The truth about the mayor of Galle"}),
        (MASKS, {}),
        (MASKS, {"title": MASKS}),
        ("Vaccines do not prevent measles", {"title": "Vaccines do not prevent measles"}),
        ("The mayor of Galle did not resign", {"title": "Did the mayor of Galle resign over taxes?"}),
        ("There is no evidence that masks stop influenza", {}),
        ("El limón no cura el cáncer", {"rating": "Engañoso"}),
        ("No, el limón no cura el cáncer", {"rating": "Verdadero"}),
        ("No, we did not raise taxes on pensions", {"url": "https://www.politifact.com/a"}),
        ("Fact check: Galle harbour remains open to ships", {}),
        ("Old video from Chennai shared as Galle floods", {}),
        ("Didn't Peru close its ports?", {}),
        ("රජය සහල් ආනයනය තහනම් කර නැද්ද?", {}),
        ("හෙට සිට සහල් ආනයනය කරන්න බැරිද?", {}),
        ("Garlic doesnt cure dengue", {}),
        ("Police refute reports of a curfew in Galle", {}),
        ("Ministry dismisses rumours of a fuel shortage", {}),
        ("Sin pruebas de que el limón cure el cáncer", {}),
        ("Educación descarta el cierre de colegios", {}),
        ("El limón no cura el cáncer", {"title": "La cadena que asegura que el limón cura el cáncer"}),
        ("El limón no cura el cáncer", {"title": "La OMS lo desmiente: “El limón no cura el cáncer”"}),
        ("Garlic does not cure dengue", {"title": "The truth about garlic as a cure for dengue"}),
        ("Garlic does not cure dengue", {"title": "Garlic does not cure dengue", "url": "https://factcheck.afp.com/a"}),
        ("Who closed the ports of Peru?", {}),
        ("Five hoaxes about the floods in Galle", {}),
        ("Los bulos sobre el apagón de Lima", {"rating": "Verdadero"}),
        ("මැතිවරණය ගැන නොමඟ යවන සුළු සටහන් පෙළක්!", {}),
    ],
)
def test_what_may_be_a_denial_or_no_claim_has_no_verdict_and_shows_no_rating(published, keys):
    check = read(published, **keys)
    assert (check.claim, check.verdict, check.in_doubt) == (published, None, True)
    assert check.rating not in phrases.rating("en", check) and decider(check).rating is None


@pytest.mark.parametrize(
    ("published", "keys"),
    [
        ("Viral images show a shark in Galle harbour.", {}),
        ("රජය සියලු සිසුන්ට නොමිලේ පරිගණක ලබා දෙයි", {}),
        ('The mayor said "I will not pay tax"', {}),
        ("“Es falso que Perú haya cerrado sus puertos”", {}),
        ("No es cierto que el paro haya subido", {"title": "Ana Rey: “No es cierto que el paro haya subido”"}),
        (MASKS, {"rating": "True"}),
        (MASKS, {"labelled": True}),
        (MASKS, {"url": "https://www.politifact.com/a"}),
        (MASKS, {"url": "https://www.politifact.com/a", "title": MASKS, "labelled": True}),
        (MASKS, {"title": "Masks work against influenza"}),
        ("Las mascarillas no frenan la gripe", {"title": "Es falso que las mascarillas no frenen la gripe"}),
    ],
)
def test_a_rumour_stands_as_it_was_told(published, keys):
    check = read(published, **keys)
    assert (check.claim, check.as_published) == (published, None) and check.verdict


@given(
    st.sampled_from(
        [
            ("Peru has seized private gold", "Peru has not seized private gold"),
            ("Perú ha confiscado oro privado", "Perú no ha confiscado oro privado"),
            ("රජය සහල් ආනයනය තහනම් කර ඇත", "රජය සහල් ආනයනය තහනම් කර නැත"),
        ]
    ),
    st.sampled_from(["", "No, ", "Fact Check: ", "FACT CHECK : "]),
    st.sampled_from(["", ".", "!", " !", "?"]),
    st.sampled_from([" ", "\u00a0", "\u200b \n"]),
    st.booleans(),
)
def test_a_denial_is_turned_round_or_lends_nothing(pair, opening, ending, space, titled):
    claim, denial = pair
    published = f"{opening}{denial}{ending}".replace(" ", space)
    check = read(published, title=published * titled)
    assert (check.claim, check.verdict) in [(claim, "false"), (published, None)]
