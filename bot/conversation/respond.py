"""One burst of a sender's messages in; replies and messages to check out."""

from collections.abc import Sequence
from dataclasses import replace

from tipline.bot.channels.messages import Incoming
from tipline.bot.conversation.answers import typed_answer
from tipline.bot.conversation.commands import FORGETTING, obey
from tipline.bot.conversation.follow_ups import Command, commands_for, if_follow_up, with_subject_restored
from tipline.bot.conversation.message_kinds import Piece, Sort, read, shown_language
from tipline.bot.conversation.notices import notice
from tipline.bot.conversation.reassembly import gather
from tipline.bot.conversation.turn import Asker, ChatCheckRequest, Memory, Turn
from tipline.core.claims.small_talk import is_thanks
from tipline.core.safety.missing_picture import only_points
from tipline.core.text.cleaning import clean
from tipline.core.text.language import Language

Sent = tuple[Incoming, Piece]
SUBJECTS = (Sort.RUMOUR, Sort.MEDIA, Sort.TOO_LONG)


def respond(messages: Sequence[Incoming], memory: Memory) -> Turn:
    turn = Turn(replace(memory, asked_to_erase=False))
    sent: list[Sent] = []
    whole = gather(messages)
    # A "no" that comes with a rumour is a remark on it.
    only_answers = all(message.command or typed_answer(message) for message in whole)
    for message in whole:
        if message.quoted and not (message.quoted_id or message.forwarded or message.intent):
            # A quote from another chat is a forward with a remark.
            sent.append((message.model_copy(update={"forwarded": True}), read(message.quoted)))
        turn.memory = with_subject_restored(turn.memory, message)
        commands = _commands(message, turn.memory, answers=only_answers, about_erasing=memory.asked_to_erase)
        written_in = shown_language(message.content.text) if message.intent else None
        for name, argument in commands:
            if name == "check":
                piece = read(message.content.model_copy(update={"text": argument or "?"}))
                sent.append((message, replace(piece, language=piece.language or written_in)))
            else:
                turn = obey(turn, message, _language(turn.memory, message, written_in), name, argument)
            if name in FORGETTING:
                sent.clear()
        if not commands:
            sent.append((message, read(message.content)))
    if sent:
        _answer(turn, sent)
    return turn


def _commands(message: Incoming, memory: Memory, *, answers: bool, about_erasing: bool) -> list[Command]:
    if message.intent:
        return commands_for(message, memory)
    if answer := typed_answer(message) if answers else None:
        return [({"yes": "forget", "no": "keep"}[answer] if about_erasing else answer, "")]
    return [message.command] if message.command else []


def _answer(turn: Turn, sent: list[Sent]) -> None:
    questions = [(message, piece) for message, piece in sent if piece.sort == Sort.QUESTION]
    # Someone who asks in Spanish about an English forward reads Spanish.
    asked_in = next((piece.language for message, piece in questions if piece.language and not message.forwarded), None)
    subjects = [(message, piece) for message, piece in sent if piece.sort in SUBJECTS]
    quoted = [(message, read(message.quoted)) for message, _ in questions if message.quoted]
    subjects += [(message, piece) for message, piece in quoted if piece.sort in SUBJECTS]
    last = turn.memory.last
    if not subjects and questions and last and not turn.memory.waiting:
        subjects = [(questions[-1][0], read(last))]
    if subjects:
        _answer_each(turn, subjects, asked_in)
        return
    message, piece = (questions or sent)[-1]
    if questions:
        name = "still_checking" if turn.memory.waiting else "which_message"
    elif any(is_thanks(other.content.text) for _, other in sent):
        name = "thanks"
    else:
        name = "welcome" if any(other.sort == Sort.GREETING for _, other in sent) else "blank"
    turn.texts.append(notice(message.address, _language(turn.memory, message, piece.language), name))


def _answer_each(turn: Turn, subjects: list[Sent], asked_in: Language | None) -> None:
    """Adds a reply or a check request for each distinct subject. Small talk around them gets no answer of its own."""
    distinct: dict[object, Sent] = {}
    for message, piece in subjects:
        distinct.setdefault(piece.gist or (piece.sort, piece.content.media), (message, piece))
    has_forward = any(message.forwarded for message, _ in distinct.values())
    has_files = any(piece.files for _, piece in distinct.values())
    for message, piece in distinct.values():
        language = _language(turn.memory, message, asked_in or piece.language)
        aside = (has_forward and not message.forwarded) or (has_files and only_points(clean(piece.text).text))
        aside = aside and not piece.content.media
        if piece.sort == Sort.RUMOUR:
            said = if_follow_up(message, turn.memory.last) if piece.content == message.content else None
            asker = Asker(address=message.address, language=language, media=piece.unread, aside=aside, said=said)
            turn.requests.append(
                ChatCheckRequest(piece.message(turn.memory.language or asked_in, language), asker, piece.files)
            )
        else:
            name = "too_long" if piece.sort == Sort.TOO_LONG else f"cannot_read.{piece.unread}"
            turn.texts.append(notice(message.address, language, name))
        if not aside:
            turn.memory = replace(turn.memory, last=None if piece.sort == Sort.TOO_LONG else piece.content)


def _language(memory: Memory, message: Incoming, written_in: Language | None = None) -> Language:
    """Picks the reply's language. What the sender wrote outranks the app's language, since many who write Sinhala
    have their phone in English."""
    known = memory.language or written_in
    return known or (memory.last and read(memory.last).language) or message.language_hint or "en"
