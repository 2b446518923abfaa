"""A model-written week with something for every part of the digest."""

from datetime import date

from tests.core.reports import samples
from tests.core.rumours.seen import fresh, sight, unverified
from tipline.core.archive.tables import entries
from tipline.core.domain.caution import Caution
from tipline.core.domain.entries import FactCheck

CASH = "Banks will stop cash withdrawals above 50,000 rupees from next month"
PRIZE = "Llama al 612 345 678 para cobrar la ayuda de 400 euros del Gobierno"
WATER = "ලබන සතියේ සිට ජල ගාස්තු දෙගුණ වෙනවා"
PRIVATE = "My neighbour at 12 Temple Road has dengue"
SCAM = (Caution(kind="scam", text="This looks like a scam."),)
OLD_HOAX = FactCheck(
    url="https://checks.example/1",
    claim=samples.WORDS["en"]["claim"],
    rating="False",
    verdict="false",
    publisher="Example Checks",
    date=date(2024, 3, 5),
)


async def a_week(database):
    async with database.writing() as connection:
        row = {"kind": "fact_check", "url": OLD_HOAX.url, "body": OLD_HOAX.model_dump_json(), "change": 1}
        await connection.execute(entries.insert().values(row))
    await sight(database, unverified(WATER, "si"), range(4), days_ago=9)
    for days_ago, senders in ((5, range(2)), (3, range(2, 7)), (1, range(5, 14))):
        await sight(database, unverified(CASH), senders, days_ago=days_ago, channel="whatsapp")
    await sight(database, unverified(WATER, "si"), range(6), days_ago=2)
    await sight(database, unverified(PRIZE, "es"), range(3), days_ago=4, channel="whatsapp")
    await sight(database, unverified(PRIVATE), "aaa", days_ago=0.1)
    await sight(database, fresh(samples.debunked()), range(5), days_ago=1.2, job_id="j" * 32)
    await sight(database, fresh(samples.debunked("es")), range(4, 8), days_ago=6, channel="web")
