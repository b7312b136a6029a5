"""The routes of `crossling-ner serve`."""

from pathlib import Path

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route

from crossling_ner.serving.http import json_response, make_app, read_json, while_connected
from crossling_ner.serving.label_studio import Interface
from crossling_ner.serving.openapi import describe_api
from crossling_ner.serving.queueing import TaggingQueue
from crossling_ner.serving.requests import MAX_BODY_BYTES, TagRequest, check_count
from crossling_ner.tagging.tagger import Tagger

_PAGE = Path(__file__).parent / "page"
_PAGE_FILES = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
}
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src data:"}


def create_app(
    tagger: Tagger, language: str | None = None, model_version: str = "crossling_ner"
) -> Starlette:
    """
    An ASGI application, which can also be mounted in a larger one.

    Args:
        tagger: The model.
        language: For requests that name none; by default, the model's target.
        model_version: Label Studio asks again for the predictions of a version that is new to it.
    """
    default_language = tagger.choose_language(language)
    types = tagger.types(default_language)
    queue = TaggingQueue(tagger)

    async def tag(request: Request) -> Response:
        asked = TagRequest.parse(await read_json(request), tagger, default_language)
        tagging = queue.tag(asked.texts, asked.language, asked.min_confidence)
        results = await while_connected(request, tagging)
        rows = [result.to_json() for result in results]
        return json_response(rows if asked.is_batch else rows[0])

    async def health(request: Request) -> Response:
        return json_response({"status": "UP"})

    async def card(request: Request) -> Response:
        return json_response(tagger.card.to_json())

    async def languages(request: Request) -> Response:
        codes = dict.fromkeys([default_language, *tagger.languages])
        return json_response([{"language": code, "types": tagger.types(code)} for code in codes])

    async def openapi(request: Request) -> Response:
        return json_response(describe_api(default_language))

    async def setup(request: Request) -> Response:
        # Its answer is the same for any interface, as people connect a model before they make one.
        await read_json(request)
        return json_response({"model_version": model_version})

    async def predict(request: Request) -> Response:
        body = await read_json(request)
        interface = Interface.parse(body.get("label_config"), types)
        check_count(texts := interface.texts(body.get("tasks")))
        results = await while_connected(request, queue.tag(texts, default_language))
        return json_response({"results": [interface.prediction(r, model_version) for r in results]})

    async def webhook(request: Request) -> Response:
        return json_response({"status": "ignored: this model does not learn while it serves"})

    routes = [
        Route("/tag", tag, methods=["POST"]),
        Route("/health", health),
        Route("/card", card),
        Route("/languages", languages),
        Route("/openapi.json", openapi),
        Route("/setup", setup, methods=["POST"]),
        Route("/predict", predict, methods=["POST"]),
        Route("/webhook", webhook, methods=["POST"]),
        *(_page_route(path, *file) for path, file in _PAGE_FILES.items()),
    ]
    return make_app(routes, MAX_BODY_BYTES)


def _page_route(path: str, name: str, media_type: str) -> Route:
    async def page_file(request: Request) -> Response:
        return FileResponse(_PAGE / name, headers=_PAGE_HEADERS, media_type=media_type)

    return Route(path, page_file)
