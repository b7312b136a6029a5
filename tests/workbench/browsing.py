"""A server in another process, and a user at its page. Importing this skips without Chromium."""

import shutil
import subprocess
import sys

import pytest

from tests.paths import ROOT
from tests.workbench.conftest import User

sync_api = pytest.importorskip("playwright.sync_api")
httpx = pytest.importorskip("httpx")
if not shutil.which("chromium"):
    pytest.skip("needs chromium on the PATH", allow_module_level=True)

expect = sync_api.expect
expect.set_options(timeout=30_000)

COMMAND = ["-m", "crossling_ner", "annotate"]
STAND_IN = ["-m", "tests.workbench.stand_ins"]

BOX_OF = """(sentence, [start, end]) => {
  const text = sentence.querySelector("p").firstChild, range = new Range();
  const units = (offset) => [...text.data].slice(0, offset).join("").length;
  range.setStart(text, units(start));
  range.setEnd(text, units(end));
  const { x, y, width, height } = range.getClientRects()[0];
  return { left: x, right: x + width, middle: [x + width / 2, y + height / 2] };
}"""


class Server:
    def __init__(self, folder):
        self.folder, self.port, self.process = folder, 0, None

    def start(self, program=STAND_IN):
        options = ["--port", str(self.port), "--no-browser"]
        command = [sys.executable, *program, str(self.folder), *options]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=ROOT)
        self.entrance = self.process.stdout.readline().strip()
        """The address as printed, with any token."""
        url = httpx.URL(self.entrance)
        self.port, self.address = url.port, f"http://{url.host}:{url.port}"
        headers = {"Authorization": f"Bearer {url.params.get('token')}"} if url.query else {}
        client = httpx.Client(base_url=self.address, headers=headers, trust_env=False, timeout=60)
        return User(client)

    def kill(self):
        if self.process is None:
            return
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class Tab:
    """A user's hands and eyes."""

    def __init__(self, page):
        self.page = page
        self.sentence = page.locator(".sentence")

    def open(self, address, sentence=None):
        self.page.goto(f"{address}/#/mark/{sentence['id']}" if sentence else address)
        if sentence:
            expect(self.page.locator(".desk")).to_have_attribute(
                "data-sentence", str(sentence["id"])
            )
        return self

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def move_on(self, key="Enter"):
        """Press a key that leads to another sentence, and wait for it."""
        desk = self.page.locator(".desk")
        before = desk.get_attribute("data-sentence") or "none"
        self.glance()
        self.press(key)
        expect(desk).not_to_have_attribute("data-sentence", before)

    def glance(self):
        """Wait until the sentence has been shown long enough to be answered."""
        self.page.wait_for_function("() => !document.querySelector('.desk [aria-disabled=true]')")

    def selected(self):
        return self.page.locator(".said bdi").text_content()

    def place(self, start, end):
        return self.sentence.evaluate(BOX_OF, [start, end])["middle"]

    def edge(self, letter, side):
        """How far across the screen the `left` or `right` of a letter is."""
        return self.sentence.evaluate(BOX_OF, [letter, letter + 1])[side]

    def drag_handle(self, edge, to):
        """Sideways, at the handle's own height, which is above the letters."""
        box = self.page.locator(f".handle.{edge}").bounding_box()
        height = box["y"] + box["height"] / 2
        self.drag((box["x"] + box["width"] / 2, height), (to, height))

    def drag(self, origin, target):
        self.page.mouse.move(*origin)
        self.page.mouse.down()
        self.page.mouse.move(*target)
        self.page.mouse.up()

    def labels(self):
        return self.page.locator(".mark[data-label]").evaluate_all(
            "(marks) => marks.map((mark) => mark.dataset.label)"
        )

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
