from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.core.reports.pages import links_in, page_texts, picture, poppler, text_of
from tests.core.reports.samples import check_of, debunked, every_kind, nearby, source, three_claims
from tipline.core.domain.caution import Caution
from tipline.core.domain.check import Method, Path, withdraw
from tipline.core.domain.evidence import Stance
from tipline.core.domain.verdict import Verdict
from tipline.core.reports import phrases
from tipline.core.reports.pdf import render_pdf, theme
from tipline.core.text.language import LANGUAGES

AWKWARD = {
    "markup": '<b>bold <img src="missing.png"/> &amp; <a href="https://x.example">{0} %s (\\',
    "scripts": "தமிழ் हिन्दी مرحبا 你好 Привет ශ්‍රී5G🙏 👨‍👩‍👧 🇱🇰 1️⃣ ≈",
    "one long word": "W" * 3000,
    "one long Sinhala word": "ක්‍රෝ" * 600,
    "100,000 characters": "many words " * 9100,
    "wide signs": "⸻ " * 1000,
    "marks and controls": "Z" + "\u0301" * 500 + "\x00\x1b[31m\u202e\u200d ්ෙ",
    "nothing": "",
}


def everywhere(text):
    claim = debunked(
        claim=text,
        explanation=text,
        sources=(source(quote=text, title=text, publisher=text, url=f"https://checks.example/{text}"),),
        related=(nearby(claim=text, rating=text, publisher=text, url=text),),
        method=Method(queries=(text,)),
    )
    return check_of(claim, unread_links=(text,))


def colours(image):
    return {colour for _, colour in image.getcolors(1 << 24)}


def rgb(colour):
    return tuple(round(part * 255) for part in colour.rgb())


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("kind", every_kind())
def test_the_first_page_gives_each_claim_its_verdict_reliability_and_decider(kind, language):
    check = every_kind(language)[kind]
    first = page_texts(render_pdf(check))[0].lower()
    expected = [phrases.verdict_word(language, check.verdict), *phrases.omissions(check)]
    for claim in check.claims:
        expected += [claim.claim, claim.explanation, phrases.verdict_word(language, claim.verdict)]
        expected += [phrases.reliability(language, claim), phrases.decision(check, claim)]
    assert [words for words in expected if words.lower() not in first] == []


def test_evidence_and_method_follow_the_summary(snapshot):
    assert " ".join(page_texts(render_pdf(three_claims()))[1:]).replace(". ", ".\n") == snapshot


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_route_tier_and_stance_has_its_own_words(language):
    variants = [debunked(language, path=path) for path in Path]
    variants += [debunked(language, sources=(source(tier=tier),)) for tier in (2, 3)]
    variants += [debunked(language, sources=(source(stance=stance),)) for stance in Stance]
    assert len({text_of(render_pdf(check_of(claim))) for claim in variants}) == len(variants)


@pytest.mark.parametrize("verdict", Verdict)
def test_the_banner_has_the_colour_of_the_verdict(verdict):
    page = picture(render_pdf(check_of(debunked(verdict=verdict))))
    assert page.getpixel((530, 95)) == rgb(theme.VERDICT_COLOURS[verdict])


@pytest.mark.parametrize("stance", Stance)
def test_evidence_has_the_colour_of_its_stance(stance):
    page = picture(render_pdf(check_of(debunked(sources=(source(stance=stance),)))), page=2)
    assert page.getpixel((54, 150)) == rgb(theme.STANCE_COLOURS[stance])


def test_only_the_web_addresses_of_sources_can_be_clicked():
    urls = ["https://a.example/x?y=(1)", "http://b.example/ල", "javascript:alert(1)", "file:///notes", "//c.example"]
    claim = debunked(claim="See https://scam.example", sources=tuple(source(url=url) for url in urls))
    pdf = render_pdf(check_of(claim, unread_links=("https://scam.example",)))
    assert links_in(pdf) == {"https://a.example/x?y=(1)", "http://b.example/%E0%B6%BD"}
    assert "javascript:alert(1)" in text_of(pdf)


def test_a_long_address_is_cut_on_the_page_but_not_in_the_link():
    url = "https://checks.example/" + "a" * 900
    assert links_in(render_pdf(check_of(debunked(sources=(source(url=url),))))) == {url}


def test_a_restated_rumour_does_not_pass_for_the_publishers_words():
    text = text_of(render_pdf(check_of(debunked(sources=(source(quote="Garlic cures flu.", verbatim=False),)))))
    assert "The claim that they checked: Garlic cures flu. Our wording, not a quotation." in text


def test_research_that_reached_no_live_source_says_so():
    assert "The archive only." in text_of(render_pdf(check_of(debunked(path=Path.AGENTIC))))
    assert "The archive only." not in text_of(render_pdf(three_claims()))


def test_markup_stays_text():
    assert AWKWARD["markup"] in text_of(render_pdf(everywhere(AWKWARD["markup"])))


@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_text_stays_inside_the_margins(kind):
    pdf = render_pdf(everywhere(AWKWARD[kind]))
    pages = len(page_texts(pdf))
    assert pages <= 10
    for number in range(1, pages + 1):
        page = picture(pdf, number, dpi=36)
        assert colours(page.crop((273, 0, 297, 420))) == colours(page.crop((0, 0, 24, 420))) == {(255, 255, 255)}


@settings(max_examples=25)
@given(st.text(max_size=80))
def test_any_text_gives_a_readable_report(text):
    assert "How this check was made" in text_of(render_pdf(everywhere(text)))


def test_many_sources_run_over_pages_and_none_is_lost():
    sources = tuple(source(number, quote=f"Quote {number}. " + "word " * 150) for number in range(1, 21))
    text = text_of(render_pdf(check_of(debunked(sources=sources))))
    assert all(f"Quote {number}." in text for number in range(1, 21))


def test_a_script_with_no_font_is_explained():
    note = "has no font for"
    assert note in text_of(render_pdf(check_of(debunked(claim="你好"))))
    assert note not in text_of(render_pdf(check_of(debunked(claim="ශ්‍රී தமிழ் हिन्दी مرحبا 👍🏽 ⚠️ 𝐁𝐎𝐋𝐃"))))


def test_every_font_is_embedded():
    fonts = poppler("pdffonts", render_pdf(everywhere(AWKWARD["scripts"]))).decode().splitlines()[2:]
    assert fonts
    assert all("+Noto" in font and font.split()[3] == "yes" for font in fonts)


def test_reports_made_at_once_are_the_same_as_those_made_alone():
    checks = [three_claims(language) for language in LANGUAGES] * 2
    with ThreadPoolExecutor(6) as threads:
        assert list(threads.map(render_pdf, checks)) == [render_pdf(check) for check in checks]


def test_a_publishers_own_wording_of_the_rumour_is_not_quoted_as_their_finding():
    claim = debunked(sources=(source(quote="Garlic cures flu.", title="", quotes_claim=True),))
    text = text_of(render_pdf(check_of(claim)))
    assert "The claim that they checked: Garlic cures flu." in text and "Our wording" not in text


@pytest.mark.parametrize("claims", [1, 2])
def test_a_sure_scam_is_not_also_called_unverified(claims):
    scam = Caution(kind="scam", text="Do not pay.", heading="Likely scam")
    unsettled = withdraw(debunked(claim="Your parcel is held"), "No source").model_copy(update={"match": None})
    plain, warned = (render_pdf(check_of(*[unsettled] * claims, cautions=cautions)) for cautions in ((), (scam,)))
    assert "Unverified" in text_of(plain) and b"Unverified" in plain
    assert "Unverified" not in text_of(warned) and b"Unverified" not in warned
    assert "Likely scam" in page_texts(warned)[0] and "Your parcel is held" in page_texts(warned)[0]
    assert "False" in text_of(render_pdf(check_of(debunked(), cautions=(scam,))))
