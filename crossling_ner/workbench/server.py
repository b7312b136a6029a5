"""Serving a project's page, or the list of projects."""

import logging
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock
from starlette.applications import Starlette
from starlette.types import ASGIApp

from crossling_ner.errors import UserError
from crossling_ner.serving.http import make_app, run
from crossling_ner.workbench.bench import Workbench
from crossling_ner.workbench.entrance import Entrance
from crossling_ner.workbench.guards import Guard
from crossling_ner.workbench.project_list import ProjectList, projects_folder
from crossling_ner.workbench.project_list_routes import project_list_app
from crossling_ner.workbench.routes import MAX_FILE_BYTES, Routes

logger = logging.getLogger(__name__)

# In order, so that a restart usually gets the port that an open tab has. 0 is any free one.
_USUAL_PORTS = (*range(8765, 8775), 0)
_BROWSER_SECONDS = 5


def workbench_app(bench: Workbench) -> Starlette:
    """A project's routes, which must be served behind a `Guard`."""
    return make_app(Routes(bench).all(), MAX_FILE_BYTES)


def annotate(
    folder: Path | None,
    *,
    host: str = "127.0.0.1",
    port: int | None = None,
    token: str | None = None,
    open_browser: bool = True,
    offline: bool = False,
) -> None:
    """
    Serve the project in `folder` until interrupted, and print its address.

    :param folder: None serves the list of the user's projects, and each of them.
    :param port: 0 takes any free one, and None the first free one from 8765.
    :param token: by default the folder's own, which is made up on first use.
    :param offline: do not offer to download the careful model.
    """

    def serve(app: ASGIApp, entrance: Entrance) -> None:
        secret = token or entrance.token()

        def announce(address: str) -> None:
            entrance.address = f"{address}/?token={secret}"
            print(entrance.address, flush=True)
            logger.info(
                "Work in your browser, at that address, and leave this window open. "
                "To stop, press Ctrl-C here."
            )
            if open_browser:
                entrance.open_browser()

        guarded = Guard(app, host, secret)
        *first_choices, last_choice = _USUAL_PORTS if port is None else [port]
        with suppress(KeyboardInterrupt):
            for choice in first_choices:
                with suppress(UserError):  # it is taken
                    return run(guarded, host, choice, on_ready=announce)
            run(guarded, host, last_choice, on_ready=announce)

    open_project = partial(Workbench, offline=offline)
    if folder is not None:
        with open_project(folder) as bench:
            serve(workbench_app(bench), Entrance(bench.project.folder))
    else:
        folder = projects_folder()
        with ProjectList(folder, open_project) as projects:
            entrance = Entrance(folder)
            lock = FileLock(entrance.folder / "lock")
            try:
                lock.acquire(timeout=0)
            except TimeoutError:
                return _lead_to_running_server(entrance, open_browser)
            try:
                serve(project_list_app(projects, workbench_app), entrance)
            finally:
                lock.release()
    logger.info("Stopped. Your work is saved in %s; start again to carry on.", folder)


def _lead_to_running_server(entrance: Entrance, open_browser: bool) -> None:
    """Someone who has closed the tab double-clicks again, and wants the page, not a refusal."""
    try:
        print(entrance.address, flush=True)
    except FileNotFoundError:
        raise UserError("another `annotate` is just starting; wait for its page") from None
    logger.info("It is already running in another window, at that address.")
    if open_browser:
        entrance.open_browser().join(_BROWSER_SECONDS)
