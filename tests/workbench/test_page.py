"""The page, in Chromium, against a server in another process."""

import csv
import re
import subprocess

import crossling_ner
from tests.workbench.browsing import COMMAND, expect
from tests.workbench.conftest import sample_marks, wait_until

STORY = "Amina Juma alifika Mwanza jana. Mto Mara umefurika. Watu wamehama."


def test_from_an_empty_project_to_the_downloaded_table(server, new_tab, write, tmp_path):
    """With the real command and real training, offline and with no subword table."""
    marks = sample_marks(60)
    texts = list(marks)
    (tmp_path / "articles").mkdir()
    for number in range(2):
        write("\n\n".join(texts[number::3]), f"articles/{number}.txt")
    write("\n\n".join(texts[2::3]).encode("cp1252"), "articles/2.txt")
    user = server.start(COMMAND)
    tab = new_tab().open(server.entrance)
    page = tab.page

    tab.click("Start marking")
    expect(page.get_by_text("Add at least one document first.")).to_be_visible()
    page.locator("#add-documents input[webkitdirectory]").set_input_files(tmp_path / "articles")
    expect(page.get_by_text("2 files added, with 40 sentences")).to_be_visible()
    expect(page.get_by_text("articles/2.txt is not added yet")).to_be_visible()
    page.get_by_role("radio", name="Western European").first.check()
    tab.click("Add it")
    expect(page.get_by_text("3 files added, with 60 sentences")).to_be_visible()
    page.get_by_label("Language").fill("German")
    page.get_by_label("A type of your own").fill("river")
    tab.click("Add type")
    expect(page.locator(".chip")).to_have_count(4)
    page.locator("#add-names [type=file]").set_input_files(
        write("name,type\nZürich,LOC\n", "list.csv")
    )
    expect(page.get_by_text("1 file added, with 1 name")).to_be_visible()
    tab.click("Start marking")

    keys = {"PER": "1", "LOC": "2", "ORG": "3"}
    expect(tab.sentence).to_be_visible()
    for _ in range(12):
        text = tab.sentence.text_content()
        is_bare = page.get_by_text("This sentence tests the model").is_visible()
        assert "Zürich" not in text or is_bare or "LOC?" in tab.labels()
        tab.drag(tab.place(0, 1), tab.place(len(text) - 1, len(text)))
        tab.press("Delete")
        for start, end, name in marks[text]:
            tab.press("Escape")
            tab.drag(tab.place(start, start + 1), tab.place(end - 1, end))
            tab.press(keys[name])
        tab.move_on()
    confirmed = user.get("sentences", status="confirmed")["sentences"]
    assert len(confirmed) == 12 and all(s["marks"] == marks[s["text"]] for s in confirmed)

    expect(page.get_by_text(re.compile("Learned from 1[0-2] "))).to_be_visible(timeout=120_000)
    user.settled()
    tab.click("Progress", "link")
    expect(page.get_by_role("heading", name="Too early to tell")).to_be_visible()
    expect(page.locator(".chart circle").first).to_be_visible()
    expect(page.get_by_role("row", name="RIVER")).to_contain_text("Too few examples")

    tab.click("Results", "link")
    page.get_by_label("Search the names").fill("zurich")
    page.locator(".name-row", has_text=re.compile("^ZürichLOC")).click()
    expect(page.locator(".name-mention mark").first).to_have_text("Zürich")
    tab.click("Downloads", "link")
    for label in ("Download the table", "Names as CSV", "Your sentences", "The model"):
        with page.expect_download() as started:
            tab.click(label)
        started.value.save_as(tmp_path / started.value.suggested_filename)
    with (tmp_path / "names.csv").open(encoding="utf-8-sig") as file:
        counts = {(row["name"], row["type"]): int(row["count"]) for row in csv.DictReader(file)}
    assert counts["Zürich", "LOC"] == sum(text.count("Zürich") for text in texts)
    assert sum(counts.values()) > 2 * sum(len(sentence["marks"]) for sentence in confirmed)
    assert (tmp_path / "names.xlsx").read_bytes().startswith(b"PK")
    assert len((tmp_path / "sentences.jsonl").read_bytes().splitlines()) == 12
    assert set(crossling_ner.load(tmp_path / "model.xner").types()) == {*keys, "RIVER"}


def test_by_keyboard_alone(server, new_tab):
    user = server.start()
    user.start([STORY])
    user.add("names", "list.csv", "name,type\nJuma,LOC\njana,ORG\n")
    first = user.find("Amina")
    tab = new_tab().open(server.address, first)
    assert tab.labels() == ["LOC?", "ORG?"]
    expect(tab.page.locator(".mark.suggested")).to_have_count(2)

    tab.press("ArrowRight", "Shift+ArrowRight", "1", "ArrowRight", "ArrowRight", "3", "t", "t")
    tab.press("ArrowRight", "Delete", "z")
    assert tab.labels() == ["PER", "LOC", "ORG?"]
    tab.press("ArrowLeft", "Backspace")
    tab.move_on()
    assert user.find("Amina")["marks"] == [[0, 10, "PER"], [19, 25, "LOC"]]

    tab.move_on("s")
    assert user.get("status")["counts"]["skipped"] == 1
    tab.move_on("z")
    assert user.get("status")["counts"]["skipped"] == 0
    tab.move_on("b")
    expect(tab.page.get_by_text("You confirmed this earlier")).to_be_visible()
    tab.press("ArrowLeft", "ArrowLeft", "3")
    tab.move_on()
    assert user.find("Amina")["marks"][1] == [19, 25, "ORG"]
    tab.move_on("z")
    assert user.find("Amina")["marks"][1] == [19, 25, "LOC"]

    tab.press("/")
    tab.page.get_by_label("Search the sentences").press_sequentially("umefurika")
    expect(tab.page.locator("a.row")).to_have_text(["Mto Mara umefurika.not marked yet"])
    tab.press("Tab", "Tab", "Tab", "Enter")
    expect(tab.sentence).to_have_text("Mto Mara umefurika.")


def test_marks_in_other_scripts_and_inside_words(server, new_tab):
    right, left = "ArrowRight", "ArrowLeft"
    markup = "<img src=x onerror=alert(1)>"
    cases = [
        ("उनी काठमाडौंमा बस्छिन्।", [right, right, ",", ","], "काठमाडौं"),
        ("সে বাংলাদেশের মানুষ।", [right, right, ",", ","], "বাংলাদেশ"),
        ("आज संसद्मा बैठक छ।", [right, right, ",", ","], "संसद्"),
        ("เขาไปเชียงใหม่เมื่อวาน", [right, right, right], "เชียงใหม่"),
        ("BBC تقول إنه يعيش بالقاهرة الآن.", [left] * 5 + ["Shift+Comma"], "القاهرة"),
        (
            "👩🏽‍🌾 O\u0323\u0300yo\u0323\u0301ni ilé.",
            [right, right, ",", ","],
            "O\u0323\u0300yo\u0323\u0301",
        ),
        (f"Tazama {markup} hapa.", [right], "Tazama"),
    ]
    user = server.start()
    user.start([text for text, _, _ in cases] + ["Mwisho wa habari."])
    tab = new_tab()
    for text, keys, name in cases:
        tab.open(server.address, user.find(text))
        expect(tab.sentence).to_have_text(text)
        tab.press(*keys, "2")
        tab.move_on()
        assert [text[start:end] for start, end, _ in user.find(text)["marks"]] == [name]

    # With the mouse: a click takes the word, and its handle then leaves out the prefix.
    arabic = cases[4][0]
    tab.open(server.address, user.find(arabic))
    tab.page.mouse.click(*tab.place(28, 29))
    tab.click("PER")
    tab.drag_handle("start", tab.edge(29, "right"))
    tab.move_on()
    assert [arabic[start:end] for start, end, _ in user.find(arabic)["marks"]] == ["القاهرة", "آن"]

    user.answer(user.find(markup), [[7, 7 + len(markup), "ORG"]])
    for screen in ("Search", "Results"):
        tab.click(screen, "link")
        expect(tab.page.locator("main").get_by_text(markup).first).to_be_visible()
        expect(tab.page.locator("main img")).to_have_count(0)


def test_a_reload_and_a_second_tab_lose_and_overwrite_nothing(server, new_tab):
    user = server.start()
    user.start([STORY])
    first, second = (new_tab().open(server.address, user.find("Amina")) for _ in range(2))
    first.press("ArrowRight", "1")
    first.page.reload()
    expect(first.page.locator(".mark.own")).to_have_count(1)
    first.move_on()

    second.press("ArrowRight", "3", "Enter")
    expect(second.page.get_by_text("answered in another tab")).to_be_visible()
    assert second.labels() == ["PER"]
    assert user.find("Amina")["marks"] == [[0, 5, "PER"]]
    second.click("Show my marks instead")
    second.move_on()
    assert user.find("Amina")["marks"] == [[0, 5, "ORG"]]
    first.press("z")
    expect(first.page.get_by_text("answered in another tab")).to_be_visible()
    assert user.find("Amina")["marks"] == [[0, 5, "ORG"]]


def test_a_killed_server_and_a_failed_training_run_lose_nothing(server, new_tab, folder):
    marks = sample_marks(40)
    (folder / "orders").write_text("wait")
    user = server.start()
    user.start(marks)
    user.mark_next(marks, 12)
    tab = new_tab().open(server.address)
    expect(tab.sentence).to_be_visible()
    tab.move_on()
    wait_until(lambda: user.learning()["share"] == 0.5)

    server.kill()
    wait_until(lambda: not is_running(int((folder / "pid").read_text())))
    unsaved = tab.sentence.text_content()
    tab.press("ArrowRight", "3", "Enter")
    expect(tab.page.get_by_text("This answer is not saved yet.")).to_be_visible()
    expect(tab.page.locator("#trouble")).to_contain_text("has stopped")
    expect(tab.sentence).to_have_text(unsaved)

    (folder / "orders").write_text("crash")
    user = server.start()
    assert user.get("status")["counts"]["confirmed"] == 13
    expect(tab.page.locator("#trouble")).to_be_hidden()
    expect(tab.page.get_by_text("Learning failed.")).to_be_in_viewport()
    tab.move_on()
    assert user.find(unsaved)["marks"][0][2] == "ORG"
    (folder / "orders").unlink()
    tab.click("Try again")
    expect(tab.page.get_by_text(re.compile("Learned from 1[34] "))).to_be_visible()
    expect(tab.page.get_by_text("Learning failed.")).to_be_hidden()


def is_running(process):
    """An orphan that has ended may wait a while to be reaped."""
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(process)], capture_output=True).stdout
    return state.strip()[:1] not in (b"", b"Z")
