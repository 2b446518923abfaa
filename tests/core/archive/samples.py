from tipline.core.archive.search_log import Probe
from tipline.core.domain.entries import Article, FactCheck

BRIDGE = FactCheck(
    url="https://checks.example/bridge", claim="The Kelani bridge has collapsed", rating="False", verdict="false",
    publisher="Checks",
)  # fmt: skip
RICE = BRIDGE.model_copy(update={"url": "https://checks.example/rice", "claim": "Se vende arroz de plástico en Lima"})
HARVEST = Article(url="https://news.example/tea", text="The tea harvest fell by a tenth in the drought.", tier=2)


async def found(search, text):
    return [stored.entry.url for stored in await search.fact_checks([Probe(text)], 5)]
