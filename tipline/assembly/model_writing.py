"""The language model's part of a worker."""

from tipline.assembly.language_model_settings import LanguageModelSettings
from tipline.assembly.ratings import load_ratings
from tipline.core.archive.model_texts import ModelTexts
from tipline.core.archive.unrated_entries import UnratedEntries
from tipline.core.models.token_usage import TokenUsage
from tipline.core.pipeline.checker import Checker
from tipline.core.rumours.reason_requests import ReasonRequests
from tipline.core.storage.database import Database
from tipline.workers.model_writing import ModelWriting
from tipline.workers.reason_writing import ReasonWriting


def build_model_writing(database: Database, checker: Checker) -> ModelWriting | None:
    """It stops at half the daily budget, so that a bulk import cannot leave users without the model."""
    if checker.model is None:
        return None
    budget = LanguageModelSettings.load().llm_daily_tokens
    usage = TokenUsage(database, budget and budget // 2)
    texts, unrated = ModelTexts(database, checker.archive), UnratedEntries(database, checker.archive)
    reasons = ReasonWriting(ReasonRequests(database), checker.model, checker.archive.vectoriser.models.nli)
    return ModelWriting(checker.model, texts, usage, unrated, load_ratings(), reasons)
