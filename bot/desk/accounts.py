"""Who may use the desk: people with a password, and tools with a token."""

import asyncio
import re
import secrets
import unicodedata
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from hashlib import sha256

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from sqlalchemy import ColumnElement, delete, insert, select, update

from tipline.bot.desk.roles import Role
from tipline.bot.desk.tables import accounts, sessions
from tipline.core.errors import TiplineError
from tipline.core.rumours.team.organising import release
from tipline.core.storage.database import Database
from tipline.core.text.language import Language

NAME = re.compile(r"[^\W_][\w.@\u0d80-\u0dff\u200d-]{0,63}")
SHORTEST_PASSWORD = 12
SESSION_LIFE = timedelta(days=7)
# OWASP's choice for Argon2id. The library's own would take 64 MB of the bot's memory.
HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)
CAN_EDIT = accounts.c.password.is_not(None) & (accounts.c.role != Role.VIEWER)


@dataclass(frozen=True)
class Account:
    name: str
    language: Language
    has_password: bool
    has_token: bool
    role: Role


def account_name(typed: str) -> str:
    """Normalises a typed account name, since phone keyboards add a capital and a space."""
    return unicodedata.normalize("NFC", typed).strip().lower()


class Accounts:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._one_hash = asyncio.Lock()

    async def set_password(
        self, name: str, password: str, language: Language | None = None, role: Role | None = None
    ) -> None:
        """Sets the password, creating the account if it is new, and ends all its sessions."""
        if len(password) < SHORTEST_PASSWORD:
            raise TiplineError(f"A password needs at least {SHORTEST_PASSWORD} characters.")
        hashed = await asyncio.to_thread(HASHER.hash, _typed(password))
        await self._write(name, {"password": hashed} | ({"language": language} if language else {}), role)

    async def new_token(self, name: str, role: Role | None = None) -> str:
        """Issues an API token, creating the account if it is new. The previous token stops working."""
        token = f"tipline_{secrets.token_urlsafe(32)}"
        await self._write(name, {"token": _hashed(token)}, role)
        return token

    async def set_role(self, name: str, role: Role) -> None:
        await self._write(name, {}, role)

    async def choose_language(self, name: str, language: Language) -> None:
        async with self._database.writing() as connection:
            await connection.execute(update(accounts).where(accounts.c.name == name).values(language=language))

    async def remove(self, name: str) -> None:
        async with self._database.writing() as connection:
            if not (await connection.execute(delete(accounts).where(accounts.c.name == account_name(name)))).rowcount:
                raise TiplineError(f"There is no account called {name!r}.")
            await release(connection, account_name(name))

    async def where(self, *conditions: ColumnElement[bool]) -> list[Account]:
        async with self._database.reading() as connection:
            rows = await connection.execute(select(accounts).where(*conditions).order_by(accounts.c.name))
            return [
                Account(row.name, row.language, bool(row.password), bool(row.token), Role(row.role)) for row in rows
            ]

    async def editors(self) -> list[str]:
        """The names of the people who can be assigned a rumour."""
        return [one.name for one in await self.where(CAN_EDIT)]

    async def sign_in(self, name: str, password: str) -> str | None:
        """Returns a session cookie, or None if refused. An unknown name takes as long to refuse as a wrong password."""
        async with self._database.reading() as connection:
            hashed = await connection.scalar(select(accounts.c.password).where(accounts.c.name == name))
        async with self._one_hash:
            if not await asyncio.to_thread(_verify, hashed, password):
                return None
        cookie, now = secrets.token_urlsafe(32), datetime.now(UTC)
        async with self._database.writing() as connection:
            await connection.execute(delete(sessions).where(sessions.c.expires_at < now))
            await connection.execute(
                insert(sessions).values(key=_hashed(cookie), account=name, expires_at=now + SESSION_LIFE)
            )
        return cookie

    async def sign_out(self, cookie: str) -> None:
        async with self._database.writing() as connection:
            await connection.execute(delete(sessions).where(sessions.c.key == _hashed(cookie)))

    async def of_session(self, cookie: str) -> Account | None:
        live = select(sessions.c.account).where(
            sessions.c.key == _hashed(cookie), sessions.c.expires_at > datetime.now(UTC)
        )
        return next(iter(await self.where(accounts.c.name.in_(live))), None)

    async def leave_notice(self, cookie: str, notice: str) -> None:
        async with self._database.writing() as connection:
            await connection.execute(update(sessions).where(sessions.c.key == _hashed(cookie)).values(notice=notice))

    async def take_notice(self, cookie: str) -> str | None:
        """Returns what `leave_notice` left with this session, and erases it."""
        own = sessions.c.key == _hashed(cookie)
        async with self._database.writing() as connection:
            notice: str | None = await connection.scalar(select(sessions.c.notice).where(own))
            await connection.execute(update(sessions).where(own).values(notice=None))
        return notice

    async def of_token(self, token: str) -> Account | None:
        return next(iter(await self.where(accounts.c.token == _hashed(token))), None)

    async def _write(self, typed: str, values: dict[str, str], role: Role | None) -> None:
        """With no `role`, an account keeps its own, and a new one is an admin."""
        values = values | ({"role": role} if role else {})
        if not NAME.fullmatch(name := account_name(typed)):
            raise TiplineError("A name is up to 64 letters, digits, dots, hyphens and @, with no space.")
        async with self._database.writing() as connection:
            if not (await connection.execute(update(accounts).where(accounts.c.name == name).values(values))).rowcount:
                await connection.execute(insert(accounts).values({"name": name, "language": "en"} | values))
            if "password" in values:
                await connection.execute(delete(sessions).where(sessions.c.account == name))
            if role == Role.VIEWER:
                await release(connection, name)


def _verify(hashed: str | None, password: str) -> bool:
    if hashed is None:
        HASHER.hash(_typed(password))
        return False
    try:
        return HASHER.verify(hashed, _typed(password))
    except VerificationError:
        return False


def _typed(password: str) -> bytes:
    """Normalises and encodes a password, since keyboards encode "ñ" in two ways."""
    return unicodedata.normalize("NFC", password).encode(errors="replace")


def _hashed(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
