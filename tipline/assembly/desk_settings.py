"""The desk's name and week, who gets the digest, and the mail server."""

import re
from collections.abc import Collection
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import Field, SecretStr, field_validator

from tipline.bot.desk.addresses import parse_recipient
from tipline.core.errors import TiplineError
from tipline.core.rumours.weeks import Schedule
from tipline.core.text.language import Language
from tipline.settings import SettingsGroup

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
PORTS = {"starttls": 587, "tls": 465, "none": 25}
LOOPBACK = ("localhost", "127.0.0.1", "::1")


class WeekSettings(SettingsGroup):
    desk_name: str = Field(default="Tipline desk", max_length=80, pattern=r"^[^\x00-\x1f]+$")
    desk_approval: bool = False
    time_zone: ZoneInfo = ZoneInfo("UTC")
    digest_day: str = "monday"
    digest_hour: int = Field(default=8, ge=0, le=23)

    @field_validator("digest_day")
    @classmethod
    def _a_day(cls, day: str) -> str:
        if named := [one for one in DAYS if day.strip().lower() in (one, one[:3])]:
            return named[0]
        raise ValueError("it should be a day in English, such as monday")

    @property
    def schedule(self) -> Schedule:
        return Schedule(DAYS.index(self.digest_day), self.digest_hour, self.time_zone)


class DeliverySettings(SettingsGroup):
    digest_to: str = ""
    smtp_host: str = ""
    smtp_port: int | None = Field(default=None, ge=1, le=65535)
    smtp_security: Literal["starttls", "tls", "none"] | None = None
    smtp_user: str | None = None
    smtp_password: SecretStr | None = None
    smtp_from: str = Field(default="", pattern=r"^([^\r\n]+@[^\r\n]+)?$")

    @property
    def recipients(self) -> list[tuple[Language, str, str]]:
        """Each with its language, channel and address."""
        found: list[tuple[Language, str, str]] = []
        for place, typed in enumerate(filter(str.strip, re.split("[,;]", self.digest_to)), 1):
            if not (parts := parse_recipient(typed)):
                raise TiplineError(
                    f"Entry {place} of TIPLINE_DIGEST_TO is not like es=desk@example.org, "
                    "si=telegram:-100123 or en=whatsapp:+94771234567."
                )
            found.append(parts)
        return [*dict.fromkeys(found)]

    def require_routes(self, channels: Collection[str]) -> None:
        for _, channel, _ in self.recipients:
            if channel == "email" and not (self.smtp_host and self.smtp_from):
                raise TiplineError(
                    "TIPLINE_DIGEST_TO names an email address, so set TIPLINE_SMTP_HOST and TIPLINE_SMTP_FROM."
                )
            if channel != "email" and channel not in channels:
                raise TiplineError(f"TIPLINE_DIGEST_TO names a {channel} chat, but that channel is not set up.")

    @property
    def security(self) -> Literal["starttls", "tls", "none"]:
        """Encrypted unless the server is on this machine."""
        if self.smtp_security:
            return self.smtp_security
        return "tls" if self.smtp_port == PORTS["tls"] else "none" if self.smtp_host in LOOPBACK else "starttls"
