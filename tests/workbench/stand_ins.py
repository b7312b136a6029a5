"""
Jobs that take the place of training, and a server that uses them.

A file named `orders` in the project's folder says how a job should go.
"""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from crossling_ner.errors import UserError
from crossling_ner.workbench.modelling import Jobs
from tests.paths import FIXTURES

MODEL = FIXTURES / "formats/archive-1-recipe.tar.gz"


def train(lesson, scratch, model, report):
    """Notes its lesson, by its size, and its process, and hands over a ready model."""
    from crossling_ner.runtime.model_file import write_model_file

    folder = model.parent.parent
    scratch.mkdir()
    # Two models are trained at once.
    (scratch / "lesson").write_text(json.dumps(lesson._asdict()))
    (scratch / "lesson").replace(folder / f"lesson-{len(lesson.examples)}.json")
    (scratch / "pid").write_text(str(os.getpid()))
    with suppress(PermissionError):  # Windows, while the other replaces it
        (scratch / "pid").replace(folder / "pid")
    report(0.5)
    _obey(folder / "orders", damage=model)
    if not model.exists():
        write_model_file(MODEL, model)


JOBS = Jobs(train, tries_base=False)


def _obey(file, damage=None):
    while (orders := file.read_text() if file.exists() else "") == "wait":
        time.sleep(0.02)
    if orders == "refuse":
        raise UserError("the disk is full")
    if orders == "crash":
        os._exit(9)
    if orders == "damage":
        damage.write_bytes(b"not a model")


def with_token(app, token="a-secret-token"):
    """`app` behind the real guard, for visitors who all bring the token."""
    from crossling_ner.workbench.guards import Guard

    guarded = Guard(app, "127.0.0.1", token)

    async def add_token(scope, receive, send):
        headers = [*scope.get("headers", ()), (b"authorization", f"Bearer {token}".encode())]
        await guarded({**scope, "headers": headers}, receive, send)

    return add_token


if __name__ == "__main__":
    from crossling_ner.serving.http import run
    from crossling_ner.workbench.bench import Workbench
    from crossling_ner.workbench.server import workbench_app

    with Workbench(Path(sys.argv[1]), JOBS) as bench:
        app, port = with_token(workbench_app(bench)), int(sys.argv[3])
        run(app, "127.0.0.1", port, on_ready=lambda url: print(url, flush=True))
