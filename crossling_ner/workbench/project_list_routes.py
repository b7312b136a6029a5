"""The page that lists the projects, with each project's own routes under /projects/NAME/."""

from collections.abc import Callable
from functools import cache

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.types import ASGIApp, Receive, Scope, Send

from crossling_ner.errors import UserError
from crossling_ner.serving.http import json_response, make_app, read_json
from crossling_ner.workbench.bench import Workbench
from crossling_ner.workbench.project import NotFound
from crossling_ner.workbench.project_list import ProjectList
from crossling_ner.workbench.routes import MAX_FILE_BYTES, PAGE, PageFiles


def project_list_app(
    projects: ProjectList, project_app: Callable[[Workbench], ASGIApp]
) -> Starlette:
    """To be served behind a `Guard`. `project_app` makes the routes of an open project."""
    app_of = cache(project_app)

    def describe(request: Request) -> Response:
        return json_response({"folder": str(projects.folder), "projects": projects.describe()})

    async def create(request: Request) -> Response:
        name = (await read_json(request)).get("name")
        try:
            return json_response({"name": await run_in_threadpool(projects.create, name)})
        except OSError as error:
            raise HTTPException(503, f"{projects.folder}: {error.strerror}") from None

    async def serve_project(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            app = app_of(await run_in_threadpool(projects.open, scope["path_params"]["project"]))
        except (UserError, OSError) as error:
            status = 404 if isinstance(error, NotFound) else 409
            if not scope["path"].endswith("/"):
                raise HTTPException(status, str(error)) from None
            app = PlainTextResponse(str(error), status)  # a person has followed a link
        await app(scope, receive, send)

    routes = [
        Route("/", lambda request: FileResponse(PAGE / "projects" / "index.html")),
        Mount("/page", PageFiles(directory=PAGE)),
        Route("/api/projects", describe),
        Route("/api/projects", create, methods=["POST"]),
        Mount("/projects/{project}", serve_project),
    ]
    return make_app(routes, MAX_FILE_BYTES)
