import re
from pathlib import Path

import pytest

from tests.tipline.running import ROOT
from tipline.assembly.bot_settings import BotSettings
from tipline.assembly.desk_settings import DeliverySettings
from tipline.core.errors import TiplineError
from tipline.operations.doctor.machine import settings_groups

TWILIO = "TIPLINE_TWILIO_ACCOUNT_SID=AC1\nTIPLINE_TWILIO_AUTH_TOKEN=secret\nTIPLINE_TWILIO_FROM=+1 (555) 010-0000\n"
PUBLIC = "TIPLINE_PUBLIC_URL=https://tipline.example\n"


def test_the_example_lists_every_setting_with_its_default():
    groups = settings_groups()
    lines = re.findall(r"(?m)^#(TIPLINE_(\w+)=.*)", (ROOT / ".env.example").read_text())
    assert {name.lower() for _, name in lines} == {name for group in groups for name in group.model_fields}
    defaults = [group.load() for group in groups]
    Path(".env").write_text("\n".join(line for line, _ in lines))
    assert [group.load() for group in groups] == defaults


def test_the_quotes_that_keep_a_dollar_from_compose_are_no_part_of_the_value():
    Path(".env").write_text("TIPLINE_SMTP_PASSWORD='pa$word'")
    assert DeliverySettings.load().smtp_password.get_secret_value() == "pa$word"


def test_twilios_number_is_taken_as_its_console_shows_it():
    Path(".env").write_text(TWILIO + PUBLIC)
    assert BotSettings.load().whatsapp_sender == "whatsapp:+15550100000"


@pytest.mark.parametrize(
    ("written", "named"),
    [
        (TWILIO, "TIPLINE_PUBLIC_URL"),
        (PUBLIC + "TIPLINE_TWILIO_ACCOUNT_SID=AC1", "TIPLINE_TWILIO_AUTH_TOKEN"),
        (TWILIO + PUBLIC + "TIPLINE_TWILIO_FROM=my number", "TIPLINE_TWILIO_FROM"),
        (TWILIO + PUBLIC + "TIPLINE_TWILIO_TEMPLATE=fr=HX1", "TIPLINE_TWILIO_TEMPLATE"),
        ("TIPLINE_SENDER_LIMIT=0", "TIPLINE_SENDER_LIMIT"),
    ],
)
def test_a_missing_or_mistaken_setting_is_named(written, named):
    Path(".env").write_text(written)
    with pytest.raises(TiplineError, match=named):
        BotSettings.load()
