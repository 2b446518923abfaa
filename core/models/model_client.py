"""A client for any OpenAI-compatible server, which asks for JSON that fits a schema."""

import asyncio
import base64
import json
import logging
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, SecretStr, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from sqlalchemy.exc import SQLAlchemyError

from tipline.core.failures import cause_of
from tipline.core.models.language_model import Answer
from tipline.core.models.time_allowance import seconds_left
from tipline.core.models.token_usage import TokenUsage
from tipline.core.text.masking import masked

if TYPE_CHECKING:
    from langchain_openai import ChatOpenAI

MAX_ANSWER_TOKENS = 1200
PAUSE_SECONDS = 30
"""After a timeout, a refused connection or an HTTP error that says "not now", nobody waits for the server this long."""

log = logging.getLogger(__name__)


class ModelClient:
    def __init__(self, url: str, name: str, key: SecretStr | None, seconds: float, usage: TokenUsage) -> None:
        self.name, self.seconds = name, seconds
        self._url, self._key, self._usage = url, key, usage
        self._paused_until = 0.0

    async def warm_up(self) -> None:
        await asyncio.to_thread(lambda: self._chat)

    async def complete(
        self, prompt: str, schema: type[BaseModel], jpegs: Sequence[bytes], material: Mapping[str, object]
    ) -> str:
        """The model's reply, or an empty string if there is none.

        The material follows the prompt as one JSON object, so no text can step out of its place. It all goes in one
        user turn, because Gemma 3 has no system role and no tool calls.
        """
        if time.monotonic() < self._paused_until or seconds_left() <= 0 or await self._usage.over_budget():
            return ""
        question = f"{instructions(prompt)}\n{json.dumps(_masked(material), ensure_ascii=False, default=str)}"
        addresses = [f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}" for jpeg in jpegs]
        pictures = [{"type": "image_url", "image_url": {"url": address}} for address in addresses]
        content: Any = [*pictures, {"type": "text", "text": question}] if pictures else question
        shape = {"name": prompt, "schema": schema.model_json_schema(schema_generator=_UnboundedStrings)}
        # As a plain argument, it would make the client raise on a reply that was cut off, and lose its token count.
        body = {"response_format": {"type": "json_schema", "json_schema": shape}}
        await self.warm_up()
        try:
            async with asyncio.timeout(min(self.seconds, seconds_left())):
                reply = await self._chat.ainvoke([("user", content)], extra_body=body)
        except Exception as error:
            # A foreign server's reply can break the client in any way. The error's text may hold the message.
            log.warning("The language model gave no answer to %s (%s).", prompt, cause_of(error))
            if getattr(error, "status_code", None) not in (400, 413, 422):
                self._paused_until = time.monotonic() + PAUSE_SECONDS
            return ""
        if used := reply.usage_metadata:
            # A busy database must not cost the answer.
            with suppress(SQLAlchemyError):
                await self._usage.add(used["input_tokens"], used["output_tokens"])
        return reply.text.strip()

    @cached_property
    def _chat(self) -> "ChatOpenAI":
        # The import takes seconds, which a check on the fast path must not pay.
        from langchain_openai import ChatOpenAI

        return ChatOpenAI(
            base_url=self._url,
            model=self.name,
            # Without a key of ours the client would send OPENAI_API_KEY to this server.
            api_key=self._key or SecretStr("none"),
            temperature=0,
            max_completion_tokens=MAX_ANSWER_TOKENS,
            max_retries=0,
            use_responses_api=False,
        )


def parsed(reply: str, schema: type[Answer]) -> Answer | None:
    try:
        return schema.model_validate_json(reply)
    except ValidationError:
        return None


@cache
def instructions(prompt: str) -> str:
    return (files("tipline.prompts") / f"{prompt}.md").read_text(encoding="utf-8")


class _UnboundedStrings(GenerateJsonSchema):
    """In a string with a length limit, xgrammar allows no escape, so an answer would stop at a quotation mark."""

    def str_schema(self, schema: Any) -> JsonSchemaValue:
        return {"type": "string"}


def _masked(material: object) -> object:
    if isinstance(material, str):
        return masked(material)
    if isinstance(material, Mapping):
        return {name: _masked(value) for name, value in material.items()}
    return [*map(_masked, material)] if isinstance(material, list | tuple) else material
