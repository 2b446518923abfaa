"""The language model, if one is set."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from tipline.assembly.language_model_settings import LanguageModelSettings
from tipline.core.exam.examined_model import ExaminedModel
from tipline.core.exam.results import ExamResults
from tipline.core.models.model_client import ModelClient
from tipline.core.models.token_usage import TokenUsage
from tipline.core.storage.database import Database


@asynccontextmanager
async def open_language_model(database: Database) -> AsyncIterator[ExaminedModel | None]:
    own = LanguageModelSettings.load()
    if own.llm_url is None:
        yield None
        return
    # People give the server's address, its API's, or the endpoint's.
    url = str(own.llm_url).rstrip("/").removesuffix("/chat/completions") + ("/v1" if own.llm_url.path == "/" else "")
    client = ModelClient(url, own.llm_model, own.llm_key, own.llm_timeout, TokenUsage(database, own.llm_daily_tokens))
    model = ExaminedModel(client, ExamResults(database))
    try:
        yield model
    finally:
        await model.close()
