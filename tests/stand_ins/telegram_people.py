"""The people and groups of the Telegram stand-in."""

import asyncio
import re
import time
from dataclasses import dataclass, field

from tests.waiting import PATIENCE_SECONDS

ME = {"id": 1000000001, "is_bot": True, "first_name": "Tipline", "username": "tipline_test_bot"}
ANONYMOUS = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}


def addressed(notice):
    """One of the bot's notices as a group sees it."""
    return re.sub(r"/[a-z]+", rf"\g<0>@{ME['username']}", notice)


@dataclass
class Received:
    """A message from the bot, as its reader sees it."""

    text: str
    answers: int | None = None
    thread: int | None = None
    links: list = field(default_factory=list)
    buttons: dict = field(default_factory=dict)
    filename: str | None = None
    document: bytes | None = None
    photo: bytes | None = None
    id: int | str | None = None
    deleted: bool = False

    def button(self, words):
        return next(sends for label, sends in self.buttons.items() if words in label)


class Chat:
    def __init__(self, telegram, chat):
        self._telegram, self.chat = telegram, chat
        self.received, self.actions, self.sent, self.blocked = [], [], {}, False
        self._unread = asyncio.Queue()

    def write(self, user, text, fields):
        message = {"message_id": next(self._telegram.ids), "date": int(time.time()), "chat": self.chat}
        message |= {"from": user, **({} if text is None else {"text": text}), **fields}
        self.sent[message["message_id"]] = message
        return message

    def edit(self, message, text):
        self._telegram.deliver(edited_message=message | {"text": text, "edit_date": int(time.time())})

    def ours(self, received=None):
        """A message of the bot's, as it is given in a reply or a press."""
        number = received.id if received else next(self._telegram.ids)
        shown = {"message_id": number, "date": int(time.time()), "chat": self.chat, "from": ME}
        return shown | ({"text": received.text} if received else {})

    def receive(self, message):
        self.received.append(message)
        self._unread.put_nowait(message)

    async def next(self):
        return await asyncio.wait_for(self._unread.get(), PATIENCE_SECONDS)

    async def answer(self):
        """The next message other than "checking", which comes or not by how busy the machine is."""
        message = await self.next()
        return await self.answer() if message.text.startswith("🔎") else message


class Person(Chat):
    def __init__(self, telegram, language):
        number = next(telegram.ids)
        super().__init__(telegram, {"id": number, "type": "private"})
        self.user = {"id": number, "is_bot": False, "first_name": "Nimali", "language_code": language}
        self.has_started = False

    def send(self, text=None, **fields):
        self.has_started = True
        self._telegram.deliver(message=(message := self.write(self.user, text, fields)))
        return message

    def forward(self, text=None, written=None, **fields):
        date = written or 1_000_000_000 + 60 * (next(self._telegram.ids) % 1_000_000)
        return self.send(text, forward_origin={"type": "hidden_user", "sender_user_name": "A", "date": date}, **fields)

    def press(self, data, chat=None):
        """Gives the press's id, under which its toast is kept."""
        if data.startswith(link := f"https://t.me/{ME['username']}?start="):
            return self.send(f"/start {data.removeprefix(link)}")
        press = {"id": str(next(self._telegram.ids)), "from": self.user, "chat_instance": "1", "data": data}
        self._telegram.spinning.add(press["id"])
        self._telegram.deliver(callback_query=press | {"message": (chat or self).ours()})
        return press["id"]

    def type_inline(self, text):
        query = {"id": str(next(self._telegram.ids)), "from": self.user, "query": text, "offset": ""}
        self._telegram.queries[query["id"]] = None
        self._telegram.deliver(inline_query=query)
        return query["id"]

    def summon(self, chat, text, **fields):
        """In a chat that the bot has not joined. Gives the id of the query."""
        self._telegram.queries[query := str(next(self._telegram.ids))] = None
        self._telegram.deliver(guest_message=chat.write(self.user, text, fields | {"guest_query_id": query}))
        return query


class Group(Chat):
    def __init__(self, telegram, admins, kind):
        number = next(telegram.ids)
        chat = {"id": -number - (10**12 if kind == "supergroup" else 0), "type": kind, "title": "Lane <b>7</b>"}
        super().__init__(telegram, chat)
        self.admins, self.bot_is_admin, self.became = list(admins), False, None
        self.another_bot_posted_last = False

    def say(self, person, text=None, *, replying_to=None, **fields):
        """With no person, an anonymous admin writes."""
        if replying_to:
            fields["reply_to_message"] = self.ours(replying_to) if isinstance(replying_to, Received) else replying_to
        author = {} if person else {"sender_chat": self.chat}
        message = self.write(person.user if person else ANONYMOUS, text, fields | author)
        command = text.split()[0] if (text or "").startswith("/") else ""
        ours = "@" in command or (command and not self.another_bot_posted_last)
        for_bot = ours or isinstance(replying_to, Received)
        if for_bot or self.bot_is_admin or not self._telegram.privacy_mode:
            self._telegram.deliver(message=message)
        return message

    def receive(self, message):
        self.another_bot_posted_last = False
        super().receive(message)

    def change_bot(self, before, after):
        self.blocked = after == "left"
        change = {"chat": self.chat, "from": self.admins[0].user, "date": int(time.time())}
        members = {"old_chat_member": {"user": ME, "status": before}, "new_chat_member": {"user": ME, "status": after}}
        self._telegram.deliver(my_chat_member=change | members)

    def upgrade(self):
        self.became = new = self._telegram.group(*self.admins)
        owner = self.admins[0].user
        self._telegram.deliver(message=self.write(owner, None, {"migrate_to_chat_id": new.chat["id"]}))
        new.change_bot("left", "member")
        self._telegram.deliver(message=new.write(owner, None, {"migrate_from_chat_id": self.chat["id"]}))
        return new

    def member(self, number):
        """Admins are given as owners, since only the status is read."""
        admins = {admin.user["id"]: admin.user for admin in self.admins} | ({ME["id"]: ME} if self.bot_is_admin else {})
        if number in admins:
            return {"status": "creator", "user": admins[number], "is_anonymous": False}
        return {"status": "member", "user": {"id": number, "is_bot": False, "first_name": "Member"}}
