"""What a request asks for, checked for type and size before any work is done."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request

from explorer.errors import UsageError
from explorer.web import limits


@dataclass(frozen=True)
class Asked:
    """The parameters of a GET, or the JSON object of a POST. Each name has a list of values."""

    _values: Mapping[str, list[object]]

    @classmethod
    async def of(cls, request: Request) -> "Asked":
        if request.method != "POST":
            given = request.query_params
            return cls({name: list(given.getlist(name)) for name in given})
        body = await _json_object(request)
        return cls({name: v if isinstance(v, list) else [v] for name, v in body.items()})

    def __contains__(self, name: str) -> bool:
        return name in self._values

    def texts(self, name: str, most: int) -> list[str]:
        values = self._values.get(name, [])
        if len(values) > most:
            raise UsageError(f"{name} has {len(values):,} values, and the limit is {most:,}.")
        texts = [value for value in values if isinstance(value, str)]
        if len(texts) < len(values):
            raise UsageError(f"{name} must be text.")
        return [text for text in texts if text.strip()]

    def text(self, name: str, default: str | None = None) -> str:
        text = next(iter(self.texts(name, 1)), default)
        if text is None:
            raise UsageError(f"The parameter {name} is missing or empty. Give it a value.")
        return text

    def where(self) -> list[str]:
        return self.texts("where", limits.CONDITIONS)

    def limit(self) -> int:
        given = self.text("limit", "10")
        if not (given.isdecimal() and len(given) < 10 and 1 <= int(given) <= limits.RESULTS):
            raise UsageError(f"limit must be a whole number from 1 to {limits.RESULTS:,}.")
        return int(given)


async def _json_object(request: Request) -> dict[str, object]:
    # A form on another site cannot send this type.
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        raise HTTPException(415, "Send the body as application/json.")
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > limits.BODY_BYTES:
                raise HTTPException(413, f"The request is over {limits.BODY_BYTES:,} bytes.")
        value = json.loads(body)
    except (ValueError, RecursionError, ClientDisconnect):
        value = None
    if not isinstance(value, dict):
        raise UsageError("The body must be one JSON object.")
    return value
