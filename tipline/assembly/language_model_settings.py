"""The language model's settings, apart from its client, so that the bot can read them and load no model library."""

from pydantic import Field, HttpUrl, PositiveInt, SecretStr

from tipline.settings import SettingsGroup


class LanguageModelSettings(SettingsGroup):
    llm_url: HttpUrl | None = None
    llm_model: str = "google/gemma-3-12b-it"
    llm_key: SecretStr | None = None
    llm_timeout: float = Field(default=20, gt=0, le=600)
    llm_daily_tokens: PositiveInt | None = None
