"""An editor's request that the language model draft or translate a verdict's reason. A worker answers it."""

import hashlib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pydantic import Field
from sqlalchemy import delete, exists, insert, select, update

from tipline.core.domain.evidence import Evidence
from tipline.core.domain.verdict import Verdict
from tipline.core.rumours.tables import reason_requests
from tipline.core.storage.database import Database
from tipline.core.text.language import Language
from tipline.core.value import Value

REQUEST_LIFE = timedelta(minutes=10)
"""After this a request is dropped, so that one whose worker died can be made again."""


class DraftRequest(Value):
    claim: str
    verdict: Verdict
    evidence: tuple[Evidence, ...]
    language: Language


class TranslationRequest(Value):
    reason: str
    languages: tuple[Language, ...]


class ReasonRequest(Value):
    task: DraftRequest | TranslationRequest

    @property
    def key(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()


class Written(Value):
    """What the model wrote and the guards let through, which may be nothing."""

    reason: str = ""
    sources: tuple[str, ...] = ()
    """The URLs that `reason` rests on."""
    translations: dict[Language, str] = Field(default_factory=dict)


@dataclass(frozen=True)
class ReasonRequests:
    database: Database

    async def ask(self, request: ReasonRequest) -> None:
        """Queues the request, unless the same one is waiting or answered."""
        own, now = reason_requests.c, datetime.now(UTC)
        async with self.database.writing() as connection:
            await connection.execute(delete(reason_requests).where(own.asked_at < now - REQUEST_LIFE))
            if not await connection.scalar(select(exists().where(own.key == request.key))):
                row = {"key": request.key, "body": request.model_dump_json(), "asked_at": now, "taken": False}
                await connection.execute(insert(reason_requests).values(row))

    async def collect(self, request: ReasonRequest) -> Written | None:
        """Returns the answer and forgets the request; None while there is no answer."""
        this = reason_requests.c.key == request.key
        async with self.database.reading() as connection:
            answer = await connection.scalar(select(reason_requests.c.answer).where(this))
        if answer is None:
            return None
        async with self.database.writing() as connection:
            await connection.execute(delete(reason_requests).where(this))
        return Written.model_validate_json(answer)

    async def take(self) -> ReasonRequest | None:
        """Returns the oldest request that no worker has taken."""
        own = reason_requests.c
        async with self.database.reading() as connection:
            key = await connection.scalar(select(own.key).where(~own.taken).order_by(own.asked_at).limit(1))
        if key is None:
            return None
        async with self.database.writing() as connection:
            taken = update(reason_requests).where(own.key == key, ~own.taken).values(taken=True)
            body = await connection.scalar(taken.returning(own.body))
        return ReasonRequest.model_validate_json(body) if body else None

    async def answer(self, request: ReasonRequest, written: Written) -> None:
        async with self.database.writing() as connection:
            this = update(reason_requests).where(reason_requests.c.key == request.key)
            await connection.execute(this.values(answer=written.model_dump_json()))
