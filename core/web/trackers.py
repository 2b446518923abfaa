"""Query parameters that say how a reader came to a page, and never which page it is."""

import re

TRACKER = re.compile(
    r"(?:utm|itm|mtm|hsa|mc|amp)_.*|(?:pk|at|ns)_(?:campaign|source|medium|mchannel|keyword|kwd|format|fee).*"
    r"|at_(?:custom|link|ptr|bbc).*|ns_linkname|(?:fb|g|d|tt|tw|y)clid|msclkid|[gw]braid|gad_.*|srsltid|_ga|_gl"
    r"|igsh(?:id)?|mibextid|ocid|smid|cmpid|mkt_tok|_hsenc|_hsmi|amp|amp;utm_.*|outputType"
)


def without_trackers(url: str) -> str:
    """Returns the URL without its tracking parameters. The rest stays letter for letter."""
    address, hash_sign, fragment = url.partition("#")
    page, _, query = address.partition("?")
    pairs = query.split("&")
    kept = [pair for pair in pairs if not TRACKER.fullmatch(pair.partition("=")[0])]
    return url if kept == pairs else f"{page}{'?' * bool(kept)}{'&'.join(kept)}{hash_sign}{fragment}"
