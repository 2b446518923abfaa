"""Where the bot listens, how it reaches Telegram and WhatsApp, and its limits."""

import re
from typing import Literal, Self

from pydantic import Field, HttpUrl, SecretStr

from tipline.core.errors import TiplineError
from tipline.core.text.language import LANGUAGES, Language
from tipline.settings import SettingsGroup

TOKEN = re.compile(r"[\w:-]+", re.ASCII)
TEMPLATE = re.compile(rf"(?:({'|'.join(LANGUAGES)})\s*[=:]\s*)?(HX\w+)", re.ASCII)


class BotSettings(SettingsGroup):
    host: str = "127.0.0.1"
    port: int = Field(default=8080, ge=0, le=65535)
    public_url: HttpUrl | None = None
    telegram_token: SecretStr | None = None
    telegram_mode: Literal["polling", "webhook"] = "polling"
    telegram_api_url: HttpUrl = HttpUrl("https://api.telegram.org")
    # A little under Telegram's 30, since sends that leave evenly do not arrive so.
    telegram_rate: float = Field(default=29, gt=0, allow_inf_nan=False)
    twilio_account_sid: str = ""
    twilio_auth_token: SecretStr | None = None
    twilio_from: str = ""
    twilio_api_url: HttpUrl = HttpUrl("https://api.twilio.com")
    twilio_pdf: Literal["attachment", "link"] = "attachment"
    twilio_template: str = ""
    twilio_rate: float = Field(default=20, gt=0, le=1000)
    daily_messages: int = Field(default=2000, ge=0)
    support_contact: str = ""
    sender_limit: int = Field(default=40, ge=1)
    group_limit: int = Field(default=60, ge=1)
    # A group's week and a PDF's link need seven.
    retention_days: int = Field(default=30, ge=7, le=3650)

    @classmethod
    def load(cls) -> Self:
        loaded = super().load()
        if loaded.token and not TOKEN.fullmatch(loaded.token):
            raise TiplineError("TIPLINE_TELEGRAM_TOKEN is not a bot token; copy it again from @BotFather.")
        if loaded.token and loaded.telegram_mode == "webhook" and not loaded.public_url:
            raise TiplineError("TIPLINE_TELEGRAM_MODE=webhook needs TIPLINE_PUBLIC_URL, where Telegram can reach us.")
        if loaded.twilio_account_sid or loaded.twilio_auth_token or loaded.twilio_from:
            loaded._check_twilio()
        return loaded

    def _check_twilio(self) -> None:
        for name in ("twilio_account_sid", "twilio_auth_token", "twilio_from", "public_url"):
            if not getattr(self, name):
                raise TiplineError(f"WhatsApp needs TIPLINE_{name.upper()} as well; set it, or unset the others.")
        if not TOKEN.fullmatch(self.twilio_account_sid.strip()):
            raise TiplineError("TIPLINE_TWILIO_ACCOUNT_SID is not an account SID; copy it again from Twilio's console.")
        if not re.fullmatch(r"whatsapp:\+\d{5,15}", self.whatsapp_sender):
            raise TiplineError("TIPLINE_TWILIO_FROM is not a number such as whatsapp:+14155238886.")
        if TEMPLATE.sub("", self.twilio_template).strip(", "):
            raise TiplineError("TIPLINE_TWILIO_TEMPLATE is not a content SID (HX…), or a list such as es=HX…,en=HX….")

    @property
    def token(self) -> str:
        return self.telegram_token.get_secret_value().strip() if self.telegram_token else ""

    @property
    def channels(self) -> list[str]:
        return [name for name, on in (("telegram", self.token), ("whatsapp", self.twilio_account_sid)) if on]

    @property
    def whatsapp_sender(self) -> str:
        """Twilio's console shows the number with spaces, and without the prefix."""
        return "whatsapp:+" + re.sub(r"(?i)whatsapp:|[\s()+.-]", "", self.twilio_from)

    @property
    def templates(self) -> dict[Language, str]:
        """One with no language serves the rest."""
        given = dict(TEMPLATE.findall(self.twilio_template))
        return {language: sid for language in LANGUAGES if (sid := given.get(language, given.get("")))}

    def public(self, route: str = "") -> str:
        return str(self.public_url).rstrip("/") + route
