"""A new installation, with the starter library and the real models."""

from tipline.core.archive.library import add_library
from tipline.core.domain.message import Message


async def test_old_hoaxes_are_debunked_as_people_write_them_and_plain_truths_are_not(checker):
    await add_library(checker.archive)
    for text, language in [
        ("Garlic can cure COVID-19", "en"),
        ("Onions prevent flu", "en"),
        ("Mi tía dice que el ajo cura el cáncer, ¿es verdad?", "es"),
        ("sudu loonu kewoth corona hoda wenawa", "si"),
        ("I got this today. Garlic cures the coronavirus.", "en"),
        ("Amma says garlic cures corona", "en"),
        ("If you type your PIN backwards at an ATM, the police are alerted.", "en"),
        ("ශ් රී ලංකාවේ කුකුළන්ගෙන් කොරෝනා වෙෙරසය හමු වෙලා", "si"),
    ]:
        check = await checker.check(Message(text))
        assert (check.verdict, check.language) == ("false", language), text
        assert {one.kind for one in check.cautions} <= {"health"}, text
    for text in ["Vaccines lower the risk of dying from COVID-19", "Cover the keypad when you type your PIN at an ATM"]:
        assert (await checker.check(Message(text))).verdict not in ("false", "misleading"), text
