"""Running `crossling-ner annotate` for a benchmark, and using it as its page does."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx
from record import THIS_TREE


class Server:
    def __init__(self, address: str) -> None:
        self.address = address
        home, _, token = address.partition("?token=")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.http = httpx.Client(base_url=home, headers=headers, timeout=300, trust_env=False)

    def send(self, method: str, route: str, **options: Any) -> Any:
        response = self.http.request(method, f"api/{route}", **options)
        if response.is_error:
            sys.exit(f"{route}: {response.text}")
        return response.json()

    def add(self, kind: str, name: str, text: str) -> None:
        self.send("POST", f"files/{kind}", params={"name": name}, content=text.encode())

    def learning(self) -> dict[str, Any]:
        learning = self.send("GET", "status")["learning"]
        if learning["error"]:
            sys.exit(f"learning failed: {learning['error']}")
        return learning

    def wait_for_base(self) -> None:
        while not self.learning()["round"]:
            time.sleep(0.5)

    def learn(self) -> dict[str, Any]:
        """Train on every answer so far, and return how learning then stands."""
        self.send("POST", "learn")
        while (learning := self.learning())["state"] == "training":
            time.sleep(0.2)
        return learning


@contextmanager
def running_server(project: Path, tree: Path = THIS_TREE, **variables: str) -> Iterator[Server]:
    """That of the code in `tree`, with the `variables` added to its environment."""
    command = [sys.executable, "-m", "crossling_ner", "annotate", str(project.resolve())]
    options = ["--port", "0", "--no-browser"]
    environment = {**os.environ, "PYTHONPATH": str(tree), **variables}
    with subprocess.Popen(
        [*command, *options], cwd=tree, env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield Server(process.stdout.readline().strip())
        finally:
            process.send_signal(signal.SIGINT)
