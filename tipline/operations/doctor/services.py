"""Probes of outside services. None sends a message, or changes where a running bot's messages go."""

from typing import Literal

import aiosmtplib
from aiohttp import ClientError, ClientSession, ClientTimeout, encode_basic_auth
from pydantic import BaseModel, ValidationError

from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.desk_settings import PORTS, DeliverySettings
from tipline.assembly.language_model import open_language_model
from tipline.assembly.language_model_settings import LanguageModelSettings
from tipline.assembly.records import open_records
from tipline.bot.channels.proxies import proxy_for
from tipline.bot.telegram.connection import connect
from tipline.bot.telegram.intake import ROUTE
from tipline.core.errors import TiplineError
from tipline.core.exam.questions import TASKS
from tipline.core.exam.results import ExamResults
from tipline.core.models.model_client import parsed
from tipline.core.models.token_usage import TokenUsage
from tipline.operations.doctor.advice import Advice
from tipline.operations.exam import result_line
from tipline.settings import Settings

ANSWER_SECONDS = 10
MOST_BYTES = 1 << 16


class _Readiness(BaseModel):
    ready: Literal["yes"]


class _TwilioAccount(BaseModel):
    type: str
    status: str


async def telegram(settings: Settings) -> str | None:
    own = BotSettings.load()
    if not own.token:
        return None
    async with connect(own.token, str(own.telegram_api_url).rstrip("/")) as bot:
        hook = await bot.get_webhook_info()
        if (hook.url or None) != (own.public(ROUTE) if own.telegram_mode == "webhook" else None):
            raise Advice(f"It does not yet deliver to this installation by {own.telegram_mode}; start the bot again.")
        if hook.last_error_message and hook.pending_update_count:
            raise TiplineError(f"It cannot deliver ({hook.last_error_message}); check the proxy and its certificate.")
        return f"Signed in as {bot.link}."


async def whatsapp(settings: Settings) -> str | None:
    own = BotSettings.load()
    if not own.twilio_auth_token:
        return None
    sid, token = own.twilio_account_sid.strip(), own.twilio_auth_token.get_secret_value().strip()
    url = f"{str(own.twilio_api_url).rstrip('/')}/2010-04-01/Accounts/{sid}.json"
    status, text = await _get(url, "TIPLINE_TWILIO_API_URL", {"Authorization": encode_basic_auth(sid, token)})
    if status != 200:
        raise TiplineError(f"Twilio answers HTTP {status}; check TIPLINE_TWILIO_AUTH_TOKEN and the account SID.")
    try:
        account = _TwilioAccount.model_validate_json(text)
    except ValidationError:
        raise TiplineError("The answer is not Twilio's; check TIPLINE_TWILIO_API_URL.") from None
    if account.status != "active":
        raise TiplineError("The account is suspended or closed; see Twilio's console.")
    if account.type == "Trial":
        raise TiplineError("It is a trial account, and newer ones refuse every reply; upgrade it in Twilio's console.")
    return f"Twilio knows the account. Its console must name {own.public('/webhooks/whatsapp')}."


async def public_url(settings: Settings) -> str | None:
    own = BotSettings.load()
    if not own.public_url:
        return None
    status, text = await _get(own.public("/healthz"), "TIPLINE_PUBLIC_URL, the proxy and its certificate", {})
    if (status, text) == (200, "ok"):
        return "It reaches a healthy bot."
    if status == 503 and text.startswith(("No worker", "Redis", "The records")):
        raise Advice(f"It reaches a bot, which says: {text[:100]}")
    raise TiplineError(f"It answers HTTP {status}, not as Tipline; start the bot, and point the proxy at its port.")


async def mail(settings: Settings) -> str | None:
    own = DeliverySettings.load()
    if not own.smtp_host:
        return None
    server = aiosmtplib.SMTP(
        hostname=own.smtp_host,
        port=own.smtp_port or PORTS[own.security],
        username=own.smtp_user,
        password=own.smtp_password.get_secret_value() if own.smtp_password else None,
        use_tls=own.security == "tls",
        start_tls=own.security == "starttls",
        timeout=ANSWER_SECONDS,
    )
    try:
        async with server:
            return "The server takes the connection."
    except aiosmtplib.SMTPAuthenticationError:
        raise TiplineError("The server refuses the login; check TIPLINE_SMTP_PASSWORD and the user.") from None
    except (aiosmtplib.SMTPException, OSError) as error:
        cause = type(error).__name__
        raise TiplineError(f"Cannot connect ({cause}); check TIPLINE_SMTP_PORT, the host and its security.") from None


async def language_model(settings: Settings) -> str | None:
    if (own := LanguageModelSettings.load()).llm_url is None:
        return None
    async with open_records(settings) as database, open_language_model(database) as model:
        assert model is not None
        if await TokenUsage(database, own.llm_daily_tokens).over_budget():
            raise Advice("Today's TIPLINE_LLM_DAILY_TOKENS are spent, so it is not asked until midnight UTC.")
        if parsed(await model.client.complete("readiness", _Readiness, (), {}), _Readiness) is None:
            raise TiplineError("It gives no answer that fits a schema; check TIPLINE_LLM_URL, the model and the key.")
        results = {task: await ExamResults(database).of(model.name, task) for task in TASKS}
    told = f"{model.name} answers. Exam: {'; '.join(result_line(*one) for one in results.items())}."
    if not all(result and result.passed for result in results.values()):
        raise Advice(f"{told} It does only the tasks that it has passed; `tipline exam` tries again.")
    return told


async def _get(url: str, to_check: str, headers: dict[str, str]) -> tuple[int, str]:
    try:
        async with (
            ClientSession(timeout=ClientTimeout(ANSWER_SECONDS)) as session,
            session.get(url, headers=headers, allow_redirects=False, proxy=proxy_for(url)) as response,
        ):
            body = b""
            while chunk := await response.content.read(MOST_BYTES - len(body)):
                body += chunk
            return response.status, body.decode(errors="replace").strip()
    except (ClientError, TimeoutError) as error:
        raise TiplineError(f"Cannot connect ({type(error).__name__}); check {to_check}.") from None
