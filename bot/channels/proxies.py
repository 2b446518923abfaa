"""The proxy through which a chat service is reached."""

from urllib.request import getproxies, proxy_bypass

from yarl import URL


def proxy_for(address: str | URL) -> str | None:
    """Reads HTTPS_PROXY, HTTP_PROXY and NO_PROXY. aiohttp's own `trust_env` would do so in a thread for every
    request, and add passwords from .netrc."""
    url = URL(address)
    return None if proxy_bypass(url.host or "") else getproxies().get(url.scheme)
