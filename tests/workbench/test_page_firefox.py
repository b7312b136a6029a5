"""One whole pass in a stock Firefox, which Playwright cannot drive and Mozilla's Marionette can."""

import shutil
import socket

import pytest

from tests.workbench.browsing import BOX_OF
from tests.workbench.conftest import sample_marks, wait_until

marionette = pytest.importorskip("marionette_driver.marionette")
if not shutil.which("firefox-esr"):
    pytest.skip("needs firefox-esr on the PATH", allow_module_level=True)

Keys = pytest.importorskip("marionette_driver.keys").Keys


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def see(self, words):
        wait_until(
            lambda: words in self.driver.execute_script("return document.body.innerText"), 60
        )

    def click(self, words):
        holders = "self::button or self::a or self::label"
        self.driver.find_element("xpath", f"//*[{holders}][contains(., '{words}')]").click()

    def press(self, *keys):
        self.find(".sentence").send_keys(*keys)

    def open(self, address, sentence):
        self.driver.navigate(f"{address}/#/mark/{sentence['id']}")
        self.find(f".desk[data-sentence='{sentence['id']}']")

    def box(self, start, end):
        script = f"return ({BOX_OF})(...arguments)"
        return self.driver.execute_script(script, [self.find(".sentence"), [start, end]])

    def drag(self, origin, target):
        mouse = self.driver.actions.sequence("pointer", "mouse")
        mouse.pointer_move(*map(round, origin)).pointer_down()
        mouse.pointer_move(*map(round, target)).pointer_up().perform()


@pytest.fixture
def firefox(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    driver = marionette.Marionette(
        bin=shutil.which("firefox-esr"),
        port=port,
        headless=True,
        workspace=str(tmp_path),
        gecko_log=str(tmp_path / "firefox.log"),
    )
    try:
        driver.start_session()
        driver.timeout.implicit = 60
        yield Firefox(driver)
    finally:
        driver.cleanup()


def test_from_an_empty_project_to_the_table(server, firefox, write):
    user = server.start()
    firefox.driver.navigate(server.address)
    story = write("Jördis wohnt in Kölns Mitte.\n\nإنه يعيش بالقاهرة الآن.", "story.txt")
    old = write("Пётр приехал.".encode("cp1251"), "old.txt")
    chooser = firefox.find("#add-documents [type=file]")
    firefox.driver.execute_script("arguments[0].hidden = false", [chooser])
    chooser.send_keys(f"{story}\n{old}")
    firefox.click("Пётр приехал.")
    firefox.click("Add it")
    firefox.see("2 files added, with 3 sentences")
    firefox.find("label.field input").send_keys("German")
    firefox.find("[aria-label='A type of your own']").send_keys("river")
    firefox.click("Start marking")
    firefox.find(".type-button[value=RIVER]")

    firefox.open(server.address, user.find("Jördis"))
    for start, end, name in [(0, 6, "PER"), (16, 21, "LOC")]:
        middle = firefox.box(start, end)["middle"]
        firefox.drag(middle, middle)
        firefox.click(name)
    handle = firefox.find(".handle.end").rect
    height = handle["y"] + handle["height"] / 2
    firefox.drag(
        (handle["x"] + handle["width"] / 2, height), (firefox.box(19, 20)["right"], height)
    )
    firefox.click("Accept")
    firefox.see("1 sentence confirmed")
    assert user.find("Jördis")["marks"] == [[0, 6, "PER"], [16, 20, "LOC"]]
    firefox.press("b")
    firefox.see("You confirmed this earlier")
    firefox.open(server.address, user.find("بالقاهرة"))
    firefox.press(Keys.LEFT, Keys.LEFT, Keys.LEFT, Keys.SHIFT, ",", Keys.NULL, "2", Keys.RETURN)
    firefox.see("2 sentences confirmed")
    assert user.find("بالقاهرة")["marks"] == [[10, 17, "LOC"]]

    user.add_tagged(sample_marks(15))
    firefox.click("Learned from")
    firefox.see("Too early to tell")
    firefox.click("Search")
    firefox.find("[type=search]").send_keys("jordis")
    firefox.see("1 sentence")
    assert firefox.find("a.row mark").text == "Jördis"
    firefox.click("Results")
    firefox.see("القاهرة")
    assert not firefox.find("#trouble").is_displayed()
