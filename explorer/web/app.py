"""The routes, and the threads that answer them."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

import anyio
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from explorer.errors import ExplorerError
from explorer.library import Library
from explorer.web import api, page_api
from explorer.web.assets import Asset, assets
from explorer.web.guards import Guarded
from explorer.web.map_job import MapJob
from explorer.web.parameters import Asked
from explorer.web.replies import failure, json_reply, reply_to_error

Handler = Callable[[Library, Asked], object]


def create_app(library: Library, token: str) -> ASGIApp:
    map_job, files = MapJob(library), assets()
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

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        map_job.stop()

    routes = [
        route("GET", "/api/search", api.search, quick),
        route("GET", "/api/related", api.related, quick),
        route("GET", "/api/info", api.info, slow),
        route("POST", "/page/list", page_api.listing, quick),
        route("POST", "/page/paper", page_api.paper, quick),
        route("POST", "/page/facets", page_api.facets, quick),
        route("POST", "/page/picked", page_api.picked, quick),
        route("POST", "/page/map", lambda _, asked: map_job.status(asked.text("version")), quick),
        route("POST", "/page/why", page_api.why_related, slow),
        route("POST", "/page/cite", page_api.cite, slow),
        route("POST", "/page/export", page_api.export, slow),
        # Every file has a route of its own, so no request is ever turned into a path.
        *(Route(path, partial(_send, asset)) for path, asset in files.items()),
    ]
    handlers = dict.fromkeys((HTTPException, ExplorerError, Exception), reply_to_error)
    app = Starlette(routes=routes, exception_handlers=handlers, lifespan=lifespan)
    return Guarded(app, token, public=files)


async def _send(asset: Asset, _: Request) -> Response:
    return Response(asset.text, media_type=asset.media_type)
