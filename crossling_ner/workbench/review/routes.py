"""The routes of the Results screen."""

from collections.abc import Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from crossling_ner.errors import UserError
from crossling_ner.tagging.names.linking import read_register
from crossling_ner.workbench.bench import Workbench
from crossling_ner.workbench.parameters import id_in, number_in
from crossling_ner.workbench.project import Conflict, NotFound
from crossling_ner.workbench.review.downloads import checked_model, make_download
from crossling_ner.workbench.review.listing import Selection
from crossling_ner.workbench.review.name_view import as_entry
from crossling_ner.workbench.review.received import received
from crossling_ner.workbench.review.registers import search_register

MakeRoute = Callable[[str, str, Callable[[Request], Any]], Route]
"""Makes a route of a method, a path and a function that answers it."""


def review_routes(bench: Workbench, route: MakeRoute) -> list[Route]:
    """page/review/shapes.d.ts has what they take and answer."""
    answers = _Answers(bench)
    return [
        route("GET", "/api/names", answers.names),
        route("PUT", "/api/names", answers.add_name),
        route("GET", "/api/names/{entity:path}", answers.name),
        route("PUT", "/api/names/{entity:path}", answers.judge),
        route("GET", "/api/mentions/{entity:path}", answers.mentions),
        route("GET", "/api/missed", answers.missed),
        route("DELETE", "/api/verdicts/{id}", answers.undo),
        route("POST", "/api/spreadsheet", answers.take_table),
        route("GET", "/api/registers", answers.registers),
        route("POST", "/api/registers", answers.add_register),
        route("PUT", "/api/registers", answers.use_geonames),
        route("DELETE", "/api/registers/{id}", answers.remove_register),
        route("GET", "/api/registers/{column}", answers.search_register),
        route("GET", "/api/model", answers.model),
        route("GET", "/downloads/{file}", answers.download),
    ]


class _Answers:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._results = bench.results
        self._registers = bench.results.registers

    def names(self, request: Request) -> Any:
        given = request.query_params
        wanted = Selection(
            given.get("query", ""),
            given.get("type", ""),
            given.get("status", ""),
            given.get("order", "count"),
            number_in(request, "least_count", 0),
            number_in(request, "most_confidence", 100),
        )
        if "as_it_is" not in given:
            self._results.refresh()
        return self._results.names(wanted, number_in(request, "offset", 0))

    def name(self, request: Request) -> Any:
        return self._results.name(request.path_params["entity"])

    def mentions(self, request: Request) -> Any:
        return self._results.mentions(
            request.path_params["entity"], number_in(request, "offset", 0)
        )

    def missed(self, request: Request) -> Any:
        return self._results.missed(request.query_params.get("query", ""))

    def judge(self, request: Request) -> Any:
        return self._results.judge(request.path_params["entity"], request.state.body)

    def add_name(self, request: Request) -> Any:
        return self._results.add_name(request.state.body)

    def undo(self, request: Request) -> Any:
        return self._results.undo(id_in(request))

    def take_table(self, request: Request) -> Any:
        name = request.query_params.get("name", "")
        if (notes := self._results.take_table(name, request.state.body)) is None:
            advice = "give the table that you downloaded here, or add a plain list under Start"
            raise UserError(f"this is not a table of names from this program; {advice}", name)
        return {"notes": notes}

    def registers(self, request: Request) -> Any:
        return self._registers.describe()

    def add_register(self, request: Request) -> Any:
        name = request.query_params.get("name", "")
        with received(name, request.state.body) as (path, notes):
            self._registers.add(name, read_register(path))
        return self._registers.describe() | {"notes": notes}

    def use_geonames(self, request: Request) -> Any:
        if not isinstance(is_wanted := request.state.body.get("geonames"), bool):
            raise UserError('"geonames" must be true or false')
        self._registers.use_geonames(is_wanted)
        return self._registers.describe()

    def remove_register(self, request: Request) -> Any:
        self._registers.remove(id_in(request))
        return self._registers.describe()

    def search_register(self, request: Request) -> Any:
        for register in self._registers.all():
            if register.column == request.path_params["column"]:
                found = search_register(register, request.query_params.get("query", ""))
                return list(map(as_entry, found))
        raise NotFound("that register is no longer in the project")

    def model(self, request: Request) -> Any:
        """Whether there is a sound model to offer, and if not, why."""
        try:
            checked_model(self._bench.project)
        except (NotFound, Conflict) as error:
            self._relearn_after(error)
            return {"missing": str(error)}
        return {"missing": None}

    def download(self, request: Request) -> Response:
        try:
            made = make_download(self._bench.project, self._results, request.path_params["file"])
        except Conflict as error:
            self._relearn_after(error)
            raise
        headers = {"Content-Disposition": f'attachment; filename="{made.name}"'}
        return Response(made.content, headers=headers, media_type="application/octet-stream")

    def _relearn_after(self, error: UserError) -> None:
        if isinstance(error, Conflict):
            self._bench.learner.learn_now()
