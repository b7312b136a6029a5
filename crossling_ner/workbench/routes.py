"""The page's routes. Each runs in a thread, so a slow one holds up no other."""

import sqlite3
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from crossling_ner.corpus.documents import why_not_read
from crossling_ner.errors import UserError
from crossling_ner.serving.http import json_response, read_json
from crossling_ner.workbench import answers, intake, type_changes
from crossling_ner.workbench.bench import Workbench
from crossling_ner.workbench.parameters import id_in, number_in
from crossling_ner.workbench.progress import report_progress
from crossling_ner.workbench.project import PROJECT_FILE, Conflict, NotFound, explain_failure
from crossling_ner.workbench.questions import Unclear
from crossling_ner.workbench.review.routes import review_routes
from crossling_ner.workbench.revisiting import sentences_to_revisit
from crossling_ner.workbench.searching import search
from crossling_ner.workbench.sentence_view import view_sentence
from crossling_ner.workbench.uploads import KINDS, OPTIONS, Upload, parse_options

MAX_FILE_BYTES = 100 * 2**20
MAX_JSON_BYTES = 2**20

PAGE = Path(__file__).with_name("page")


class Routes:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._project = bench.project

    def all(self) -> list[BaseRoute]:
        return [
            Route("/", lambda request: FileResponse(PAGE / "index.html")),
            Mount("/page", PageFiles(directory=PAGE)),
            self._route("GET", "/api/status", self._status),
            self._route("PUT", "/api/settings", self._change_settings),
            self._route("GET", "/api/types", self._types),
            self._route("PUT", "/api/types", self._change_type),
            self._route("PUT", "/api/types/undo", self._undo_type_change),
            self._route("PUT", "/api/folder", self._sift_folder),
            self._route("GET", "/api/files/{kind}", self._list_files),
            self._route("POST", "/api/files/{kind}", self._add_file),
            self._route("DELETE", "/api/files/{kind}/{id}", self._remove_file),
            self._route("POST", "/api/next", self._next),
            self._route("GET", "/api/revisits", self._revisits),
            self._route("GET", "/api/sentences", self._search),
            self._route("GET", "/api/sentences/{id}", self._sentence),
            self._route("PUT", "/api/sentences/{id}", self._answer),
            self._route("POST", "/api/learn", self._learn),
            self._route("GET", "/api/progress", lambda request: report_progress(self._project)),
            self._route("GET", "/api/careful", lambda request: self._bench.careful.costs()),
            self._route("PUT", "/api/careful", self._answer_offer),
            *review_routes(self._bench, self._route),
        ]

    def _route(self, method: str, path: str, handle: Callable[[Request], Any]) -> Route:
        """`handle` finds what was sent in `request.state.body`: for PUT an object, else bytes."""

        async def endpoint(request: Request) -> Response:
            request.state.body = await request.body()
            if method == "PUT":
                if len(request.state.body) > MAX_JSON_BYTES:
                    raise HTTPException(413, f"over the limit of {MAX_JSON_BYTES:,} bytes of JSON")
                request.state.body = await read_json(request)
            try:
                answer = await run_in_threadpool(handle, request)
            except (NotFound, Conflict) as error:
                raise HTTPException(409 if type(error) is Conflict else 404, str(error)) from None
            except Unclear as error:
                return json_response({"error": str(error), "question": error.question}, 400)
            except OSError as error:
                advice = "check that the disk has room, and try again"
                raise HTTPException(503, f"{error.strerror or error}; {advice}") from None
            except sqlite3.DatabaseError as error:
                if type(error) not in (sqlite3.OperationalError, sqlite3.DatabaseError):
                    raise  # a fault of ours, not of the file
                raise HTTPException(503, f"{PROJECT_FILE}: {explain_failure(error)}") from None
            if method != "GET":
                self._bench.learner.wake()
            return answer if isinstance(answer, Response) else json_response(answer)

        return Route(path, endpoint, methods=[method])

    def _status(self, request: Request) -> Any:
        return self._bench.status() | {"largest_file": MAX_FILE_BYTES}

    def _change_settings(self, request: Request) -> Any:
        return asdict(type_changes.change_choices(self._project, request.state.body))

    def _types(self, request: Request) -> Any:
        return {
            "uses": type_changes.count_uses(self._project),
            "latest_change": type_changes.latest_change(self._project),
        }

    def _change_type(self, request: Request) -> Any:
        body = request.state.body
        # Only null removes a type, and not a request that has left "new" out.
        type_changes.change_type(self._project, body.get("old"), body.get("new", False))
        return self._types(request)

    def _undo_type_change(self, request: Request) -> Any:
        type_changes.undo_change(self._project, request.state.body.get("change"))
        return self._types(request)

    def _sift_folder(self, request: Request) -> Any:
        names = request.state.body.get("names")
        if not (isinstance(names, list) and all(isinstance(name, str) for name in names)):
            raise UserError('give the "names" of the files')
        return {"reasons": [why_not_read("", name or ".") for name in names]}

    def _list_files(self, request: Request) -> Any:
        return intake.list_files(self._project, _kind(request))

    def _add_file(self, request: Request) -> Any:
        name, typed, batch = _query(request, "name", "options", "batch")
        chosen = {key: value for key in OPTIONS if (value := request.query_params.get(key))}
        options = parse_options(typed) | chosen
        upload = Upload(_kind(request), name, request.state.body, options, batch[:100])
        if upload.kind == "names" and (notes := self._take_table(upload)) is not None:
            return intake.Receipt("added", notes)._asdict()
        receipt = intake.add_file(self._project, upload)
        self._bench.premarker.name_list()  # a long list is better prepared now than while marking
        return receipt._asdict()

    def _take_table(self, upload: Upload) -> list[str] | None:
        """A corrected table from the Results screen is more than a list: it keeps its verdicts."""
        try:
            encoding = upload.options.get("encoding")
            return self._bench.results.take_table(upload.name, upload.content, encoding)
        except UserError:  # the reader of lists says what is wrong, and asks what would help
            return None

    def _remove_file(self, request: Request) -> Any:
        intake.remove_file(self._project, _kind(request), id_in(request))
        return {}

    def _next(self, request: Request) -> Any:
        sentence = self._bench.chooser.next_sentence()
        return sentence and view_sentence(self._project, self._bench.premarker, sentence)

    def _revisits(self, request: Request) -> Any:
        found = sentences_to_revisit(self._project, self._bench.premarker)
        return {
            "types": list(dict.fromkeys(name for names in found.values() for name in names)),
            "sentences": list(found),
        }

    def _search(self, request: Request) -> Any:
        query, status, entity_type = _query(request, "query", "status", "type")
        return search(self._project, query, status, entity_type, number_in(request, "offset"))

    def _sentence(self, request: Request) -> Any:
        return view_sentence(self._project, self._bench.premarker, id_in(request))

    def _answer(self, request: Request) -> Any:
        given = (request.state.body.get(key) for key in ("status", "marks", "revision", "types"))
        return {"revision": answers.answer(self._project, id_in(request), *given)}

    def _answer_offer(self, request: Request) -> Any:
        self._bench.careful.answer(request.state.body.get("wanted"))
        return self._bench.careful.status()

    def _learn(self, request: Request) -> Any:
        self._bench.learner.learn_now()
        return {}


class PageFiles(StaticFiles):
    def file_response(self, full_path: Any, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(full_path, *arguments, **options)
        if str(full_path).endswith(".js"):  # Windows may call it plain text, which browsers refuse
            response.headers["Content-Type"] = "text/javascript; charset=utf-8"
        return response


def _kind(request: Request) -> str:
    if (kind := request.path_params["kind"]) not in KINDS:
        raise NotFound(f"the kinds of file are {', '.join(KINDS)}")
    return kind


def _query(request: Request, *names: str) -> list[str]:
    return [request.query_params.get(name, "") for name in names]
