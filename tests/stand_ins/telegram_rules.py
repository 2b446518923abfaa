"""What Telegram's Bot API refuses, in its own words."""

import re
import time
from collections import defaultdict, deque
from html import unescape

TAGS = "b strong i em u ins s strike del a code pre blockquote span tg-spoiler tg-emoji tg-time"
TEXT_LIMIT, CAPTION_LIMIT, RAW_BYTES_LIMIT = 4096, 1024, 32768
DOCUMENT_BYTES_LIMIT, DOWNLOAD_BYTES_LIMIT = 50 << 20, 20 << 20
PHOTO_BYTES_LIMIT = 10 << 20
CALLBACK_BYTES_LIMIT, TOAST_LIMIT = 64, 200


class Refusal(Exception):
    def __init__(self, code, description, **parameters):
        self.code = code
        self.body = {"ok": False, "error_code": code, "description": description}
        self.body |= {"parameters": parameters} if parameters else {}


def bad_request(reason):
    return Refusal(400, f"Bad Request: {reason}")


def too_many(seconds=1):
    return Refusal(429, f"Too Many Requests: retry after {seconds}", retry_after=seconds)


def parse(raw, parse_mode, limit, what):
    """The text as its reader sees it, and the links in it."""
    if len(raw.encode()) > RAW_BYTES_LIMIT:
        raise bad_request("text is too long")
    if parse_mode not in (None, "HTML"):
        raise bad_request("unsupported parse_mode")
    text, links = _parse_html(raw) if parse_mode else (raw, [])
    if len(text) > limit:
        raise bad_request(f"{what} is too long")
    return text.strip(), links


def _parse_html(raw):
    text, links, open_tags = "", [], []
    for piece in re.findall(r"<[^<>]*>|<|[^<]+", raw):
        if not piece.startswith("<"):
            text += re.sub(r"&(?:lt|gt|amp|quot|#\d+|#x[0-9a-fA-F]+);", lambda entity: unescape(entity[0]), piece)
            continue
        closing, name = re.match(r"<(/?)([^\s>]*)", piece).groups()
        if name not in TAGS.split():
            raise bad_request(f'can\'t parse entities: Unsupported start tag "{name}"')
        if not closing:
            open_tags.append(name)
            links += map(unescape, re.findall(r'href="([^"]*)"', piece))
        elif not open_tags or open_tags.pop() != name:
            raise bad_request("can't parse entities: Unmatched end tag")
    if open_tags:
        raise bad_request(f"can't parse entities: Can't find end tag corresponding to start tag \"{open_tags[-1]}\"")
    return text, links


def check_buttons(markup):
    buttons = [button for row in markup.get("inline_keyboard", []) for button in row]
    for button in buttons:
        if "url" in button and not re.fullmatch(r"https://t\.me/\w+\?start=[A-Za-z0-9_-]{1,64}", button["url"]):
            raise bad_request("BUTTON_URL_INVALID")
        if "url" not in button and not 1 <= len(button["callback_data"].encode()) <= CALLBACK_BYTES_LIMIT:
            raise bad_request("BUTTON_DATA_INVALID")
    return {button["text"]: button.get("url") or button["callback_data"] for button in buttons}


def check_menu(commands):
    for command in commands:
        if not re.fullmatch(r"[a-z0-9_]{1,32}", command["command"]):
            raise bad_request("BOT_COMMAND_INVALID")
        if not 1 <= len(command["description"]) <= 256:
            raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")


class SendRates:
    """One message a second to a chat, twenty a minute to a group, and thirty a second in all."""

    def __init__(self):
        self._times = defaultdict(deque)
        self.each_chat = True
        """A test of something else turns this off, and so need not wait between messages."""

    def admit(self, chat_id):
        now = time.monotonic()
        limits = [("all", 30, 1), (chat_id, 1, 0.95), *([(("group", chat_id), 20, 60)] if chat_id < 0 else [])]
        for key, most, seconds in limits if self.each_chat else limits[:1]:
            times = self._times[key]
            while times and now - times[0] >= seconds:
                times.popleft()
            if len(times) >= most:
                raise too_many(int(times[0] + seconds - now) + 1)
        for key, _, _ in limits:
            self._times[key].append(now)
