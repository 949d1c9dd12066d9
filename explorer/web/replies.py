"""Answers in JSON, whether the request succeeded or failed."""

import json
from collections.abc import Mapping

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from explorer.errors import ExplorerError, UsageError


def json_reply(
    value: object, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(json.dumps(value, separators=(",", ":")), status, headers, "application/json")


def failure(message: str, status: int, headers: Mapping[str, str] | None = None) -> Response:
    return json_reply({"error": message}, status, headers)


async def reply_to_error(_: Request, error: Exception) -> Response:
    match error:
        case HTTPException():
            return failure(error.detail, error.status_code, error.headers)
        case ExplorerError():
            return failure(str(error), 400 if isinstance(error, UsageError) else 422)
    return failure("The server failed. The terminal that runs it has the details.", 500)
