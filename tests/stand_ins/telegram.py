"""Telegram's Bot API on loopback."""

import asyncio
import json
import re
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from itertools import count

from aiohttp import ClientError, ClientSession, web
from aiohttp.test_utils import TestServer

from tests.stand_ins import telegram_rules as rules
from tests.stand_ins.faults import Silence
from tests.stand_ins.telegram_people import ME, Group, Person, Received
from tests.stand_ins.telegram_rules import Refusal, bad_request

TOKEN = "1000000001:stand-in-token"


class Telegram:
    def __init__(self):
        self.url = None
        self.ids = count(770_000_001)
        self.chats, self.menus, self.webhook, self.privacy_mode = {}, {}, None, True
        self.files, self.toasts = {}, {}
        self.local_folder = None
        """Set for a server run with --local, which leaves files there and serves none."""
        self.queries = {}
        """Inline and guest queries, with their answers."""
        self.unconfirmed, self.spinning = [], set()
        self.refused = []
        """Every refusal that the bot brought on itself."""
        self.faults = defaultdict(list)
        """By method: refusals and silences for the next calls."""
        self.rates, self._news, self._poller = rules.SendRates(), asyncio.Event(), None

    @property
    def settings(self):
        return {"TIPLINE_TELEGRAM_TOKEN": TOKEN, "TIPLINE_TELEGRAM_API_URL": self.url}

    def person(self, language="en"):
        person = Person(self, language)
        return self.chats.setdefault(person.chat["id"], person)

    def group(self, *admins, kind="supergroup"):
        group = Group(self, admins, kind)
        return self.chats.setdefault(group.chat["id"], group)

    def deliver(self, **update):
        self.unconfirmed.append({"update_id": next(self.ids)} | update)
        self._news.set()

    async def handle(self, request):
        method = request.match_info["method"]
        try:
            if request.match_info["token"] != TOKEN:
                raise Refusal(401, "Unauthorized")
            if method not in METHODS:
                raise Refusal(404, "Not Found")
            form = await _parameters(request)
            if self.faults[method]:
                fault = self.faults[method].pop(0)
                if isinstance(fault, Silence):
                    if fault.delivered:
                        await METHODS[method](self, form)
                    await fault.keep(request)
                    return web.Response()
                return web.json_response(fault.body, status=fault.code)
            return web.json_response({"ok": True, "result": await METHODS[method](self, form)})
        except Refusal as refusal:
            self.refused.append(refusal.body["description"])
            return web.json_response(refusal.body, status=refusal.code)

    async def post_to_webhook(self):
        async with ClientSession() as session:
            while True:
                await asyncio.sleep(0.05)
                for update in list(self.unconfirmed) if self.webhook else []:
                    headers = {"X-Telegram-Bot-Api-Secret-Token": self.webhook.get("secret_token", "")}
                    with suppress(ClientError):
                        async with session.post(self.webhook["url"], json=update, headers=headers) as response:
                            if response.ok:
                                self.unconfirmed.remove(update)

    async def _get_me(self, form):
        return ME | {"can_read_all_group_messages": not self.privacy_mode}

    async def _get_updates(self, form):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        self._poller = this = object()
        kinds, offset = {"update_id", *json.loads(form["allowed_updates"])}, int(form.get("offset", 0))
        self.unconfirmed = [one for one in self.unconfirmed if one["update_id"] >= offset and set(one) <= kinds]
        if not self.unconfirmed:
            self._news.clear()
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), int(form.get("timeout", 0)))
        if self._poller is not this:
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        return self.unconfirmed[: int(form.get("limit", 100))]

    async def _set_webhook(self, form):
        if not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", form.get("secret_token", "none")):
            raise bad_request("secret token contains unallowed characters")
        self.webhook = dict(form)
        return True

    async def _get_webhook_info(self, form):
        url = self.webhook["url"] if self.webhook else ""
        return {"url": url, "has_custom_certificate": False, "pending_update_count": len(self.unconfirmed)}

    async def _delete_webhook(self, form):
        self.webhook = None
        if form.get("drop_pending_updates") == "true":
            self.unconfirmed = []
        return True

    async def _set_my_commands(self, form):
        rules.check_menu(commands := json.loads(form["commands"]))
        scope = json.loads(form.get("scope", "{}")).get("type", "default")
        self.menus[scope, form.get("language_code")] = {
            command["command"]: command["description"] for command in commands
        }
        return True

    async def _answer_callback_query(self, form):
        if form["callback_query_id"] not in self.spinning:
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        self.toasts[form["callback_query_id"]], _ = rules.parse(form.get("text", ""), None, rules.TOAST_LIMIT, "toast")
        self.spinning.remove(form["callback_query_id"])
        return True

    async def _send_chat_action(self, form):
        self._recipient(form).actions.append(form["action"])
        return True

    async def _send_message(self, form):
        markup = json.loads(form.get("reply_markup", "{}"))
        return self._send(form, **_content(form.get("text", ""), form.get("parse_mode"), markup))

    async def _send_document(self, form):
        caption, _ = rules.parse(form.get("caption", ""), form.get("parse_mode"), rules.CAPTION_LIMIT, "caption")
        with form["document"].file as upload:
            document = upload.read()
        if not document:
            raise bad_request("file must be non-empty")
        return self._send(form, text=caption, filename=form["document"].filename, document=document)

    async def _send_photo(self, form):
        caption, _ = rules.parse(form.get("caption", ""), form.get("parse_mode"), rules.CAPTION_LIMIT, "caption")
        with form["photo"].file as upload:
            photo = upload.read()
        if not 0 < len(photo) <= rules.PHOTO_BYTES_LIMIT:
            raise bad_request("file is empty, or too big for a photo")
        return self._send(form, text=caption, photo=photo)

    async def _edit_message_text(self, form):
        message = self.queries.get(form["inline_message_id"]) if "inline_message_id" in form else self._posted(form)
        if message is None:
            raise bad_request("message to edit not found")
        content = _content(form["text"], form.get("parse_mode"), json.loads(form.get("reply_markup", "{}")))
        if all(getattr(message, name) == value for name, value in content.items()):
            raise bad_request("message is not modified")
        vars(message).update(content)
        return True

    async def _delete_message(self, form):
        chat, number = self._recipient(form), int(form["message_id"])
        if number in chat.sent and self._posted(form) is None:
            if not getattr(chat, "bot_is_admin", False):
                raise bad_request("message can't be deleted")
            del chat.sent[number]
            return True
        if (message := self._posted(form)) is None:
            raise bad_request("message to delete not found")
        message.deleted = True
        return True

    async def _answer_inline_query(self, form):
        results = [_result(result) for result in json.loads(form.get("results", "[]"))]
        self._answer(form["inline_query_id"], (results, json.loads(form.get("button", "{}")).get("text")))
        return True

    async def _answer_guest_query(self, form):
        self._answer(form["guest_query_id"], _result(json.loads(form["result"])))
        return {"inline_message_id": form["guest_query_id"]}

    async def _get_chat_member(self, form):
        """Other people are sure to be known only to a bot that is an admin."""
        group, number = self._recipient(form), int(form["user_id"])
        if number != ME["id"] and not group.bot_is_admin:
            raise bad_request("user not found")
        return group.member(number)

    async def _get_chat_administrators(self, form):
        group = self._recipient(form)
        return [group.member(admin.user["id"]) for admin in group.admins]

    async def _get_file(self, form):
        if (name := form["file_id"]) not in self.files:
            raise bad_request("invalid file_id")
        if len(self.files[name]) > rules.DOWNLOAD_BYTES_LIMIT:
            raise bad_request("file is too big")
        path = f"files/{name}"
        if self.local_folder:
            (path := (self.local_folder / TOKEN / path).resolve()).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(self.files[name])
        return {"file_id": name, "file_unique_id": name, "file_path": str(path)}

    async def file(self, request):
        if self.local_folder:
            raise web.HTTPNotFound
        return web.Response(body=self.files[request.match_info["name"]])

    def _answer(self, query, answer):
        if self.queries.get(query, "unknown") is not None:
            raise bad_request("query is too old and response timeout expired or query ID is invalid")
        self.queries[query] = answer

    def _posted(self, form):
        posted = self._recipient(form).received
        return next((one for one in posted if one.id == int(form["message_id"]) and not one.deleted), None)

    def _send(self, form, **content):
        chat, reply = self._recipient(form), json.loads(form.get("reply_parameters", "{}"))
        answers, thread = reply.get("message_id"), int(form.get("message_thread_id", 0)) or None
        if answers and answers not in chat.sent:
            if not reply.get("allow_sending_without_reply"):
                raise bad_request("message to be replied not found")
            answers = None
        self.rates.admit(chat.chat["id"])
        chat.receive(message := Received(answers=answers, thread=thread, id=next(self.ids), **content))
        return chat.ours(message)

    def _recipient(self, form):
        chat = self.chats.get(int(form["chat_id"]))
        if chat is None:
            raise bad_request("chat not found")
        if chat.blocked:
            raise Refusal(403, "Forbidden: bot was blocked by the user, or kicked from the chat")
        if isinstance(chat, Person) and not chat.has_started:
            raise Refusal(403, "Forbidden: bot can't initiate conversation with a user")
        if isinstance(chat, Group) and chat.became:
            moved = {"migrate_to_chat_id": chat.became.chat["id"]}
            raise Refusal(400, "Bad Request: group chat was upgraded to a supergroup chat", **moved)
        return chat


async def _parameters(request):
    """As in a form, whichever way they came: Telegram reads each member of a JSON body as text."""
    if request.content_type != "application/json":
        return await request.post()
    return {name: one if isinstance(one, str) else json.dumps(one) for name, one in (await request.json()).items()}


def _content(raw, parse_mode, markup):
    text, links = rules.parse(raw, parse_mode, rules.TEXT_LIMIT, "message")
    if not text:
        raise bad_request("message text is empty")
    return {"text": text, "links": links, "buttons": rules.check_buttons(markup)}


def _result(article):
    content = article["input_message_content"]
    return Received(**_content(content["message_text"], content.get("parse_mode"), article.get("reply_markup", {})))


METHODS = {
    "getMe": Telegram._get_me,
    "getUpdates": Telegram._get_updates,
    "setWebhook": Telegram._set_webhook,
    "getWebhookInfo": Telegram._get_webhook_info,
    "deleteWebhook": Telegram._delete_webhook,
    "setMyCommands": Telegram._set_my_commands,
    "answerCallbackQuery": Telegram._answer_callback_query,
    "sendChatAction": Telegram._send_chat_action,
    "sendMessage": Telegram._send_message,
    "sendDocument": Telegram._send_document,
    "sendPhoto": Telegram._send_photo,
    "editMessageText": Telegram._edit_message_text,
    "deleteMessage": Telegram._delete_message,
    "answerInlineQuery": Telegram._answer_inline_query,
    "answerGuestQuery": Telegram._answer_guest_query,
    "getChatMember": Telegram._get_chat_member,
    "getChatAdministrators": Telegram._get_chat_administrators,
    "getFile": Telegram._get_file,
}


@asynccontextmanager
async def telegram_stand_in(*, calls_webhook=True):
    telegram, app = Telegram(), web.Application(client_max_size=rules.DOCUMENT_BYTES_LIMIT)
    app.router.add_post("/bot{token}/{method}", telegram.handle)
    app.router.add_get(f"/file/bot{TOKEN}/files/{{name}}", telegram.file)
    async with TestServer(app) as server:
        telegram.url = str(server.make_url("")).rstrip("/")
        poster = asyncio.create_task(telegram.post_to_webhook() if calls_webhook else asyncio.sleep(0))
        try:
            yield telegram
        finally:
            poster.cancel()
