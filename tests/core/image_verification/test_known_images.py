"""Recognising pictures, with the real models and index."""

from PIL import ImageOps

from tests.core.image_verification.drawn import bannered, card, meme, photo, saved, screenshot, with_exif
from tests.core.pipeline.test_repeat_renewal import CROWD
from tipline.core.domain.entries import FactCheck
from tipline.core.domain.message import Attachment, Message
from tipline.core.media_extraction.attachments import received
from tipline.core.reports.reply import compose_reply
from tipline.core.text.catalogues import say

SHARK = "A photo shows a shark swimming on a flooded motorway in Houston"


async def test_an_edited_picture_alone_gets_its_fact_check_and_a_stranger_none(publish, send):
    url, original = await publish("shark", SHARK, photo(1)), photo(1)
    await publish("other", "A photo shows snow on the pyramids", photo(2))
    for name, edited in {
        "recompressed": saved(original.resize((320, 220)), quality=25),
        "cropped": original.crop((90, 60, 540, 380)),
        "mirrored": ImageOps.mirror(original),
        "bannered": bannered(original),
        "screenshot": screenshot(original),
        "sideways": with_exif(original),
    }.items():
        check = await send(edited)
        assert (check.match, check.verdict, check.path, check.claim) == (url, "false", "fast", SHARK), name
        assert check.picture.source.same and check.media[0].seen_at == (url,)
    stranger = await send(photo(4), language="es")
    assert (stranger.match, stranger.verdict, stranger.explanation) == (None, "unverified", say("es", "media.unknown"))
    assert (await send(photo(4), photo(1))).match == url


async def test_two_texts_on_one_card_or_template_are_not_the_same_claim(publish, send):
    diesel, tea = "Diesel goes up by 35 rupees\na litre, says the ministry", "Ginger tea cures\nasthma in children"
    urls = [await publish("diesel", "A card on the price of fuel", card(diesel)), await publish("tea", tea, meme(tea))]
    assert [(await send(bannered(one, "SHARE"))).match for one in (card(diesel), meme(tea))] == urls
    for other in (
        card("The port of Galle was sold\nto a foreign company"),
        card(diesel.replace("35", "85")),
        meme("Bananas are banned\nin all the schools"),
    ):
        check = await send(other, match_only=True)
        assert (check.match, check.verdict, check.media[0].seen_at) == (None, "unverified", ())
        assert check.media[0].text.split()[-1] in compose_reply(check).plain()


async def test_the_words_in_an_unknown_picture_are_checked_and_shown(publish, send):
    url = await publish("tolls", "El Gobierno cobrará peajes en todas las autovías", None, image=None, date=None)
    check = await send(screenshot(photo(5), "El Gobierno cobrará peajes\nen todas las autovías"))
    assert (check.match, check.verdict, check.language) == (url, "false", "es")
    assert f"{say('es', 'media.label.read')}: “El Gobierno cobrará" in compose_reply(check).plain()


async def test_a_verdict_on_one_photo_is_not_lent_to_another_or_to_a_doctored_copy(publish, send):
    url = await publish("shark", SHARK, photo(1))
    same, other = await send(photo(1), caption=SHARK), await send(photo(4), caption=SHARK)
    assert (same.match, same.verdict, other.match, other.verdict) == (url, "false", url, "unverified")
    assert "this same picture" in same.explanation and "Yours is not the picture" in other.explanation
    await publish("whale", "A photo shows a whale in the harbour of Vigo", photo(2), "true")
    doctored = photo(2).copy()
    doctored.paste(photo(6).resize((160, 110)), (200, 150))
    assert [(await send(one)).verdict for one in (photo(2), doctored)] == ["true", "unverified"]


async def test_a_repeat_needs_the_same_picture_and_falls_with_the_fact_check(publish, send, checker):
    url = await publish("shark", SHARK, photo(1))
    message = Message("", attachments=(received("image", saved(photo(1))),))
    assert [(await checker.answer_known(message)).path for _ in range(2)] == ["fast", "repeat"]
    assert (await send(photo(4))).match is None
    await checker.archive.remove(FactCheck, url)
    assert (await checker.check(message)).match is None


async def test_a_pictures_check_outlives_a_fact_check_of_words_and_falls_to_one_of_that_picture(publish, checker):
    await checker.archive.add(CROWD)
    for number in (1, 2):  # The first is checked while the archive has no picture at all.
        message = Message(SHARK, attachments=(received("image", saved(photo(number))),))
        first = await checker.check(message)
        await publish(f"words-{number}", "Penguins fall over when they watch aeroplanes", None, image=None)
        assert (await checker.check(message)).id == first.id
        url = await publish(f"picture-{number}", "La foto muestra nieve en las pirámides", photo(number))
        assert (await checker.check(message)).media[0].seen_at == (url,)


async def test_a_publishers_logo_on_many_posts_identifies_none(publish, send):
    for number in range(6):
        await publish(f"post-{number}", f"Rumour number {number}", photo(7))
    assert (await send(photo(7))).match is None


async def test_a_bad_file_gets_its_sentence_and_the_rest_of_the_message_its_check(publish, send, checker):
    cut = saved(photo(1))[:3000]
    alone = await send(cut, language="si")
    assert say("si", "media.problem.damaged") in compose_reply(alone).plain() and alone.verdict == "no_claim"
    url = await publish("shark", SHARK, photo(1))
    both = await send(b"<html>", photo(1))
    assert both.match == url and say("en", "media.problem.unsupported") in compose_reply(both).plain()
    noise = await checker.check(Message("", None, (Attachment("video", b"not a video"),), usual_language="es"))
    assert noise.explanation == say("es", "media.problem.unsupported")


async def test_a_changed_digit_is_noticed_in_the_small_print_of_a_shrunken_copy(publish, send):
    text = "Diesel goes up by {} rupees\na litre, says the ministry"
    url = await publish("diesel", "A card on the price of fuel", card(text.format(35), size=24))
    copies = [card(text.format(figure), size=24).resize((384, 432)) for figure in (35, 36, 85)]
    assert [(await send(copy, match_only=True)).match for copy in copies] == [url, None, None]
