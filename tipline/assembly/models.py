"""The text models."""

from tipline.core.models.priority import ModelPriority
from tipline.core.models.text_models import Embedder, Nli, Reranker, TextModels
from tipline.core.safety.triage import ENCODER, Triage
from tipline.settings import Settings, SettingsGroup

# The shipped coefficients were fitted to these three, so they are not settings.
ENGLISH_EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
NLI = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


class ModelSettings(SettingsGroup):
    embedder: str = ENCODER


def load_models(settings: Settings) -> TextModels:
    priority = ModelPriority()
    return TextModels(
        multilingual=Embedder(ModelSettings.load().embedder, settings.cache, priority),
        english=Embedder(ENGLISH_EMBEDDER, settings.cache, priority),
        nli=Nli(NLI, settings.cache, priority),
        reranker=Reranker(RERANKER, settings.cache, priority),
        priority=priority,
    )


def load_triage(settings: Settings, models: TextModels) -> Triage:
    """The triage is fitted to the default embedder, and loads it too if matching uses another."""
    shared = models.multilingual.name == ENCODER
    return Triage(models.multilingual if shared else Embedder(ENCODER, settings.cache, models.priority))
