"""Starting `annotate`: its token, its port, and the list of projects."""

import os
import shutil
import socket
import subprocess
import sys
import webbrowser
from pathlib import Path
from urllib.request import url2pathname

import pytest

from crossling_ner.workbench import server
from crossling_ner.workbench.entrance import Entrance
from crossling_ner.workbench.project_list import PROJECTS_VARIABLE, ProjectList
from crossling_ner.workbench.project_list_routes import project_list_app
from tests.paths import ROOT

httpx = pytest.importorskip("httpx")
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no file modes")


@pytest.fixture
def start(tmp_path):
    """Runs the real command, and returns its process and the address that it prints."""
    processes = []

    def start(*arguments):
        process = subprocess.Popen(
            [sys.executable, "-m", "crossling_ner", "annotate", "--no-browser", *arguments],
            stdout=subprocess.PIPE,
            text=True,
            cwd=ROOT,
            env=os.environ | {PROJECTS_VARIABLE: str(tmp_path / "projects")},
        )
        processes.append(process)
        return process, httpx.URL(process.stdout.readline().strip())

    yield start
    for process in processes:
        process.kill()
        process.communicate()


@pytest.fixture
def http(tmp_path):
    from starlette.testclient import TestClient

    with ProjectList(tmp_path / "projects") as projects:
        yield TestClient(project_list_app(projects, server.workbench_app))


def test_by_default_a_token_is_needed_and_an_open_tab_outlives_a_restart(start, tmp_path):
    process, address = start(str(tmp_path / "mine"), "--port", "0")
    assert httpx.get(address.join("/api/status"), trust_env=False).status_code == 401
    with httpx.Client(trust_env=False, follow_redirects=True) as tab:
        page = tab.get(address).url
        process.kill()
        process.wait()
        start(str(tmp_path / "mine"), "--port", str(address.port))
        assert tab.get(page.join("api/status")).json()["project"] == "mine"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the address is passed unseen")
def test_the_browsers_command_line_holds_no_token(tmp_path, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    entrance = Entrance(tmp_path)
    entrance.address = f"http://127.0.0.1:8765/?token={entrance.token()}"
    entrance.open_browser().join()
    assert entrance.token() not in opened[0]
    redirect = Path(url2pathname(opened[0].removeprefix("file://")))
    assert f"url={entrance.address}" in redirect.read_text()
    assert redirect.parent.stat().st_mode & 0o077 == 0


@posix_only
def test_a_token_that_others_could_read_is_replaced(tmp_path):
    first = Entrance(tmp_path).token()
    assert Entrance(tmp_path).token() == first
    (tmp_path / ".annotate").chmod(0o755)
    second = Entrance(tmp_path).token()
    assert first != second == Entrance(tmp_path).token()


def test_a_taken_port_is_passed_over(tmp_path, monkeypatch, capsys):
    import uvicorn

    monkeypatch.setattr(uvicorn.Server, "run", lambda *_, **__: None)
    with socket.create_server(("127.0.0.1", 0)) as other:
        taken = other.getsockname()[1]
        monkeypatch.setattr(server, "_USUAL_PORTS", (taken, 0))
        server.annotate(tmp_path / "mine", open_browser=False)
    assert httpx.URL(capsys.readouterr().out.strip()).port not in (taken, None)


def test_projects_are_made_listed_and_kept_apart(http):
    names = ["Barua za 1920 #2 (50%)", "चिठी"]
    for name in names:
        assert http.post("/api/projects", json={"name": f" {name} "}).json() == {"name": name}
    tagged = '{"text": "Amina yupo.", "label": [[0, 5, "PER"]]}'
    http.post("/projects/चिठी/api/files/tagged?name=a.jsonl", content=tagged).raise_for_status()
    listed = http.get("/api/projects").json()["projects"]
    assert {p["name"]: p["confirmed"] for p in listed} == {names[0]: 0, names[1]: 1}
    status = http.get("/projects/Barua za 1920 %232 (50%25)/api/status").json()
    assert (status["project"], status["counts"]["confirmed"]) == (names[0], 0)
    assert http.get("/projects/other/api/status").status_code == 404


@pytest.mark.parametrize(
    "name",
    ["", " ", None, "..", "../up", "a\\b", "a:b", "end.", "NUL", "com1.txt", "x" * 61, "TAKEN"],
)
def test_a_name_that_is_no_folders_on_some_system_is_refused(http, tmp_path, name):
    http.post("/api/projects", json={"name": "taken"})
    assert http.post("/api/projects", json={"name": name}).status_code == 400
    assert [path.name for path in (tmp_path / "projects").iterdir()] == ["taken"]


def test_a_damaged_project_is_listed_and_says_what_is_wrong(http, tmp_path):
    (tmp_path / "projects/old").mkdir()
    (tmp_path / "projects/old/project.sqlite").write_text("not a database" * 100)
    assert http.get("/api/projects").json()["projects"][0]["confirmed"] is None
    response = http.get("/projects/old/")
    assert response.status_code == 409 and "project.sqlite" in response.text


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_from_the_list_to_a_new_project_and_a_second_start_leads_to_the_first(start):
    sync_api = pytest.importorskip("playwright.sync_api")
    _, address = start("--port", "0")
    with sync_api.sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(str(address))
        for name in ("a/b", "<Barua>", "Barua ሰላም"):
            page.get_by_label("Name of the new project").fill(name)
            page.get_by_role("button", name="Make the project").click()
            if "Barua " not in name:
                page.get_by_text("A name cannot hold").wait_for()
        page.locator("#project", has_text="Barua ሰላም").wait_for()
        page.go_back()
        page.get_by_role("link", name="Barua ሰላም").wait_for()
    second, same = start("--port", "0")
    assert (same, second.wait()) == (address, 0)
