"""The routes of the Results screen."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from crossling_ner.errors import UserError
from crossling_ner.locations import MODEL_FILE
from crossling_ner.workbench.bench import Workbench
from crossling_ner.workbench.project import NotFound
from crossling_ner.workbench.results import tagged_sentences
from crossling_ner.workbench.rounds import latest_round, model_of

MakeRoute = Callable[[str, str, Callable[[Request], Any]], Route]
"""Makes a route of a method, a path and a function that answers it."""

_TABLES = {"names.xlsx": "names.xlsx", "names.csv": "names.csv", "names.mentions.csv": "names.csv"}
"""Each file of the table, and the `--out` that makes it."""


def review_routes(bench: Workbench, route: MakeRoute) -> list[Route]:
    """docs/table.md lists them."""
    results, project = bench.results, bench.project

    def names(request: Request) -> Any:
        query, entity_type = _query(request, "query", "type")
        return results.names(query, entity_type, _offset(request))

    def mentions(request: Request) -> Any:
        name, entity_type = _query(request, "name", "type")
        return results.mentions(name, entity_type, _offset(request))

    def download(request: Request) -> Response:
        file = request.path_params["file"]
        if file == MODEL_FILE:
            latest = latest_round(project)
            if not (latest and latest.trained_on and (project.models / latest.model).exists()):
                raise NotFound("there is no model yet; mark some more sentences")
            return FileResponse(model_of(project, latest), filename=file)
        if file == "sentences.jsonl":
            content = tagged_sentences(project).encode()
        elif file in _TABLES:
            with tempfile.TemporaryDirectory() as folder:
                results.write(Path(folder, _TABLES[file]))
                content = Path(folder, file).read_bytes()
        else:
            raise NotFound(f"choose from {', '.join(_TABLES)}, sentences.jsonl and {MODEL_FILE}")
        headers = {"Content-Disposition": f'attachment; filename="{file}"'}
        return Response(content, headers=headers, media_type="application/octet-stream")

    return [
        route("GET", "/api/names", names),
        route("GET", "/api/mentions", mentions),
        route("GET", "/downloads/{file}", download),
    ]


def _query(request: Request, *names: str) -> list[str]:
    return [request.query_params.get(name, "") for name in names]


def _offset(request: Request) -> int:
    offset = request.query_params.get("offset", "0")
    if not (offset.isdecimal() and len(offset) < 10):
        raise UserError('"offset" must be a whole number from 0')
    return int(offset)
