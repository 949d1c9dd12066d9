"""Keeps other sites' pages out. Any page that the user visits may send requests to 127.0.0.1."""

import re

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from explorer.web import limits
from explorer.web.replies import failure

# Any port, so that a tunnel such as `ssh -L` works.
_OUR_HOST = re.compile(r"(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?", re.IGNORECASE)
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class Guarded:
    """Wraps the whole application, so that even its answer to a crash has the headers."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send_with_headers)


def _refusal(scope: Scope) -> ASGIApp | None:
    headers = Headers(scope=scope)
    host = headers.get("host", "")
    if not _OUR_HOST.fullmatch(host):  # a stranger's name can be made to point at this machine
        return failure("This server answers only to 127.0.0.1 and localhost.", 403)
    has_other_origin = headers.get("origin") not in (None, f"http://{host}")
    is_foreign = has_other_origin or headers.get("sec-fetch-site") in ("cross-site", "same-site")
    is_link_to_page = scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
    if is_foreign and not is_link_to_page:
        return failure("This server does not answer other sites' pages.", 403)
    if len(scope["path"]) + len(scope["query_string"]) > limits.ADDRESS_BYTES:
        return failure(f"The address is over {limits.ADDRESS_BYTES:,} bytes. Send less.", 414)
    return None
