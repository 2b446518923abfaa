"""Check a message, or a batch of them."""

import argparse
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from tipline.core.domain.message import MediaKind, Message
from tipline.core.errors import TiplineError
from tipline.core.text.language import LANGUAGES

if TYPE_CHECKING:
    from tipline.core.domain.check import Check

FILES: dict[MediaKind, str] = {
    "image": "a picture; repeat it for an album",
    "audio": "a voice note",
    "video": "a video",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group()
    what.add_argument("text", nargs="?", metavar="TEXT", help="the message, or the caption of its files")
    what.add_argument("--batch", type=Path, metavar="FILE", help="JSON Lines, each with an id and a text")
    for kind, what_it_is in FILES.items():
        parser.add_argument(f"--{kind}", type=Path, action="append", default=[], metavar="FILE", help=what_it_is)
    parser.add_argument("--pdf", type=Path, metavar="FILE", help="also write the report")
    parser.add_argument("--json", action="store_true", help="print each result as one line of JSON")
    parser.add_argument("--offline", action="store_true", help="use only the archive and the model server")
    parser.add_argument("--match-only", action="store_true", help="stop after looking for a published fact-check")
    parser.add_argument("--language", choices=LANGUAGES, help="answer in this language, not the message's own")


async def run(arguments: argparse.Namespace) -> int:
    from tipline.operations.checking.attachments import attached
    from tipline.operations.checking.batch import Refusal, read_batch
    from tipline.operations.checking.terminal import open_terminal_checker
    from tipline.settings import Settings

    if arguments.batch and arguments.pdf:
        raise TiplineError("--pdf writes the report of one message, so it does not go with --batch.")
    files = [(kind, path) for kind in FILES for path in getattr(arguments, kind)]
    if arguments.batch and files:
        raise TiplineError(f'--{files[0][0]} does not go with --batch; give each row its own "{files[0][0]}".')
    if not arguments.batch and not files and arguments.text is None:
        raise TiplineError("Give a message, a file (--image, --audio or --video), or --batch.")
    status = 0
    rows = (
        read_batch(arguments.batch, arguments.language)
        if arguments.batch
        else [(None, Message(arguments.text or "", arguments.language, tuple(attached(*file) for file in files)))]
    )
    async with open_terminal_checker(Settings.load()) as checker:
        for row_id, message in rows:
            if isinstance(message, Refusal):
                print(message.reason, file=sys.stderr)
                if arguments.json:
                    print(json.dumps(message.result(row_id)), flush=True)
                continue
            check = await checker.check(message, match_only=arguments.match_only, offline=arguments.offline)
            _show(check, row_id, as_json=arguments.json)
            if arguments.pdf:
                _write_report(check, arguments.pdf)
            status = int(not arguments.batch and bool(_unreadable(check)))
    return status


def _unreadable(check: "Check") -> dict[str, str]:
    """A message whose only files could not be read gets a reply, and is marked as a refused row is."""
    nothing = check.verdict == "no_claim" and check.media and all(file.problem for file in check.media)
    return {"error": check.explanation} if nothing else {}


def _show(check: "Check", row_id: object, *, as_json: bool) -> None:
    from tipline.core.domain.check import UNPRINTED
    from tipline.core.reports.reply import compose_reply

    if as_json:
        result = check.model_dump(mode="json", exclude=UNPRINTED) | _unreadable(check)
        result |= {} if row_id is None else {"id": row_id}
        # The escapes of a terminal that is not UTF-8 are not JSON's.
        print(json.dumps(result, ensure_ascii=sys.stdout.errors == "backslashreplace"), flush=True)
    else:
        reply = compose_reply(check).plain()
        print(reply if row_id is None else f"── {json.dumps(row_id)}\n{reply}\n", flush=True)


def _write_report(check: "Check", path: Path) -> None:
    from tipline.core.reports.pdf import render_pdf

    if check.withheld:
        print("No PDF is made for this message; the reply says why.", file=sys.stderr)
        return
    try:
        path.write_bytes(render_pdf(check))
    except OSError as error:
        raise TiplineError(f"Cannot write {path}: {error.strerror}.") from error
