import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from starlette.testclient import TestClient

from crossling_ner.fitting import careful_base
from crossling_ner.runtime.mixture import is_careful
from crossling_ner.runtime.opening import open_model
from crossling_ner.workbench.bench import Workbench
from crossling_ner.workbench.modelling import JOBS
from crossling_ner.workbench.server import workbench_app
from tests.careful import stand_in
from tests.workbench import stand_ins
from tests.workbench.conftest import User, sample_marks, wait_until

MARKS = sample_marks(80)


class Hub(SimpleHTTPRequestHandler):
    def do_GET(self):
        if self.path.endswith(".safetensors"):
            self.server.gate.wait()
        if self.server.is_broken:
            return self.send_error(404)
        return super().do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """Serves the tiny transformer, whose weights wait until its `gate` is set."""
    hub = ThreadingHTTPServer(("127.0.0.1", 0), partial(Hub, directory=tmp_path / "hub"))
    hub.gate, hub.is_broken = threading.Event(), False
    for name, value in stand_in(tmp_path, hub=f"http://127.0.0.1:{hub.server_port}").items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=hub.serve_forever, daemon=True).start()
    yield hub
    hub.gate.set()
    hub.shutdown()
    hub.server_close()


def state(user):
    return user.get("status")["careful"]["state"]


def learn_from(user, count):
    user.start(MARKS, learn_unasked=False)
    user.mark_next(MARKS, count)
    user.send("POST", "learn")
    user.settled()


def test_marking_and_learning_go_on_during_the_download_and_then_it_is_used(hub, user, folder):
    learn_from(user, 49)
    assert state(user) == "unavailable"
    user.mark_next(MARKS, 1)
    user.send("PUT", "settings", {"base": "africa"})
    user.send("POST", "learn")
    user.settled()
    assert state(user) == "offered"
    costs = user.get("careful")
    files = [file for file in (folder.parent / "hub").rglob("*") if file.is_file()]
    assert costs["bytes"] == sum(file.stat().st_size for file in files)
    assert costs["learning"] > user.learning()["seconds"] and costs["reading"] > 0

    user.send("PUT", "settings", {"learn_unasked": True})
    user.send("PUT", "careful", {"wanted": True})
    wait_until(lambda: 0 < user.get("status")["careful"]["share"] < 1)
    user.mark_next(MARKS, 10)
    assert (user.settled()["trained_on"], state(user)) == (60, "downloading")

    hub.gate.set()
    wait_until(lambda: state(user) == "no better")  # the stand-in gives a quick model
    assert json.loads((folder / "lesson-60.json").read_text())["base"] == "careful+africa"
    assert user.get("careful")["bytes"] == 0

    user.send("PUT", "careful", {"wanted": False})
    user.settled()
    assert json.loads((folder / "lesson-60.json").read_text())["base"] == "africa"


def test_a_download_can_be_stopped_and_one_that_fails_harms_nothing(hub, user):
    user.send("PUT", "careful", {"wanted": True})
    stopped = user.send("PUT", "careful", {"wanted": False})
    assert (stopped["state"], stopped["error"]) == ("declined", None)

    hub.is_broken = True
    user.send("PUT", "careful", {"wanted": True})
    assert "404" in wait_until(lambda: user.get("status")["careful"]["error"])
    learn_from(user, 50)
    assert (user.learning()["trained_on"], state(user)) == (50, "offered")


def test_offline_it_is_neither_offered_nor_downloaded(hub, folder):
    with Workbench(folder, stand_ins.JOBS, offline=True) as bench:
        user = User(TestClient(workbench_app(bench)))
        learn_from(user, 50)
        assert state(user) == "unavailable"
        assert "--offline" in user.http.put("/api/careful", json={"wanted": True}).text
        assert not careful_base.is_here()


def test_a_real_round_from_the_careful_base_says_which_model_it_kept(tiny_careful, folder):
    with Workbench(folder, JOBS._replace(tries_base=False)) as bench:
        user = User(TestClient(workbench_app(bench)))
        assert user.send("PUT", "careful", {"wanted": True})["state"] == "waiting"
        marks = {f"{letter}na kam.": [[0, 3, "PER"]] for letter in "ABCDEFGHIJKLMNOPQR"}
        user.start(marks, learn_unasked=False)
        user.mark_next(marks, len(marks))
        user.send("POST", "learn")
        assert (user.settled()["error"], user.learning()["trained_on"]) == (None, len(marks))
        (folder / "got.xner").write_bytes(user.http.get("/downloads/model.xner").content)
        kept_careful = is_careful(open_model(folder / "got.xner"))
        assert state(user) == ("better" if kept_careful else "no better")


def test_the_page_offers_it_once_with_its_size_and_time(hub, server, new_tab):
    from tests.workbench.browsing import expect

    user = server.start()
    learn_from(user, 50)
    tab = new_tab().open(server.address)
    offer = tab.page.locator(".offer")
    expect(offer).to_contain_text("download of 1 MB")
    expect(offer).to_contain_text("On this computer it will take")
    tab.click("No thanks")
    expect(offer).to_be_hidden()
    tab.page.reload()
    expect(tab.sentence).to_be_visible()
    expect(tab.page.get_by_text("careful model")).to_have_count(0)

    tab.click("Progress", "link")
    tab.click("Download and try it")
    expect(tab.page.locator("main").get_by_label("Downloading")).to_be_visible()
    hub.gate.set()
    expect(tab.page.get_by_text("It is on this computer")).to_be_visible()
