"""Redirects, downloads, and the headers that every response of the desk's carries."""

from aiohttp import web

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; style-src 'self'; font-src 'self'; img-src data:; form-action 'self'; "
        "script-src 'self'; connect-src 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def go_to(path: str) -> web.Response:
    return web.Response(status=303, headers=HEADERS | {"Location": path})


def download(data: bytes, content_type: str, filename: str) -> web.Response:
    disposition = {"Content-Disposition": f'attachment; filename="{filename}"', "Content-Type": content_type}
    return web.Response(body=data, headers=HEADERS | disposition)
