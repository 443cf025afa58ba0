"""Puts the pages, the API, the static files and the error pages together."""

import pkgutil
from importlib import import_module

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from evenhand.domain.errors import EvenhandError
from evenhand.web import api, pages
from evenhand.web.authentication import Door
from evenhand.web.disclosure import MustAsk
from evenhand.web.errors import explain
from evenhand.web.guard import Guard
from evenhand.web.repeats import Repeats
from evenhand.web.request_log import RequestLog
from evenhand.web.site import Site


class _Static(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "no-cache"  # kept, but checked, so upgrades show
        return response


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="evenhand",
        version="1",
        generate_unique_id_function=lambda route: route.name,
        docs_url=None,
        redoc_url=None,
        openapi_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.site = site
    for package in (pages, api):
        for module in pkgutil.iter_modules(package.__path__):
            router = import_module(f"{package.__name__}.{module.name}").router
            app.include_router(router, include_in_schema=package is api)
    folders = [("evenhand.web", "static"), ("evenhand.reports.html", "static")]
    app.mount("/static", _Static(packages=[*folders]))
    for kind in (HTTPException, EvenhandError, RequestValidationError):
        app.add_exception_handler(kind, explain)
    app.exception_handler(MustAsk)(lambda _, asking: asking.page)
    app.add_middleware(Repeats, site=site)
    app.add_middleware(Door, site=site)
    app.add_middleware(Guard, site=site)
    app.add_middleware(RequestLog)  # the last added is the first to see a request
    return app
