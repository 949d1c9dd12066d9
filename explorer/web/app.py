"""The routes, and the threads that answer them."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import anyio
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from explorer.errors import ExplorerError
from explorer.library import Library
from explorer.web import STATIC, api, read_static
from explorer.web.guards import Guarded
from explorer.web.map_job import MapJob
from explorer.web.protocol import Asked, failure, json_reply, reply_to_error

Handler = Callable[[Library, Asked], object]

# The system's own table calls JavaScript plain text on some Windows machines.
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(library: Library, token: str) -> ASGIApp:
    map_job, files = MapJob(library), _static_routes()
    # More threads would only take turns at the interpreter, and each holds on to memory.
    quick, slow = anyio.CapacityLimiter(3), anyio.CapacityLimiter(2)

    def route(method: str, path: str, handler: Handler, lane: anyio.CapacityLimiter) -> Route:
        def answer(asked: Asked) -> Response:
            value = handler(library, asked)
            return value if isinstance(value, Response) else json_reply(value)

        async def endpoint(request: Request) -> Response:
            try:
                asked = await Asked.of(request)
                return await anyio.to_thread.run_sync(
                    answer, asked, abandon_on_cancel=True, limiter=lane
                )
            except anyio.get_cancelled_exc_class():  # Ctrl-C does not wait for long work
                return failure("The server was stopped. Start it again: paper-explorer serve", 503)

        return Route(path, endpoint, methods=[method])

    def map_status(_: Library, asked: Asked) -> Response:
        return Response(map_job.status(asked.text("version")), media_type="application/json")

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        map_job.stop()

    routes = [
        route("GET", "/api/search", api.search, quick),
        route("GET", "/api/related", api.related, quick),
        route("GET", "/api/info", api.info, slow),
        route("POST", "/page/list", api.listing, quick),
        route("POST", "/page/paper", api.paper, quick),
        route("POST", "/page/facets", api.facets, quick),
        route("POST", "/page/picked", api.picked, quick),
        route("POST", "/page/map", map_status, quick),
        route("POST", "/page/why", api.why_related, slow),
        route("POST", "/page/cite", api.cite, slow),
        route("POST", "/page/export", api.export, slow),
        *files,
    ]
    handlers = dict.fromkeys((HTTPException, ExplorerError, Exception), reply_to_error)
    app = Starlette(routes=routes, exception_handlers=handlers, lifespan=lifespan)
    return Guarded(app, token, public={file.path for file in files})


def _static_routes() -> list[Route]:
    """Every file has a route of its own, so no request is ever turned into a path."""

    def route(address: str, name: str, media_type: str) -> Route:
        text = read_static(name)

        async def send(_: Request) -> Response:
            return Response(text, media_type=media_type)

        return Route(address, send)

    routes = [route("/", "index.html", "text/html")]
    for path in STATIC.rglob("*"):
        if media_type := _MEDIA_TYPES.get(path.suffix):
            name = path.relative_to(STATIC).as_posix()
            routes.append(route(f"/static/{name}", name, media_type))
    return routes
