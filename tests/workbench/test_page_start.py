"""The Start screen, in Chromium: adding files, and changing the types."""

from tests.workbench.browsing import expect

STORY = "Amina Juma alifika Mwanza jana. Mto Mara umefurika."

DROP = """(element, [name, text]) => {
  const dataTransfer = new DataTransfer(), { x, y } = element.getBoundingClientRect();
  dataTransfer.items.add(new File([text], name));
  const where = { clientX: x + 2, clientY: y + 2, bubbles: true, cancelable: true };
  element.dispatchEvent(new DragEvent("drop", { dataTransfer, ...where }));
}"""


def files(user, kind="documents"):
    return sorted(file["name"] for file in user.get(f"files/{kind}"))


def test_each_unclear_file_is_asked_about_alone_and_no_answer_is_kept(
    server, new_tab, write, tmp_path
):
    (tmp_path / "news/page_files").mkdir(parents=True)
    write("<html><p>Mto Mara umefurika.</p></html>", "news/page.html")
    for name in ("page_files/a.css", "page_files/a.js", "old.bak"):
        write(f"body of {name}", f"news/{name}")
    texts = {"cp1252": "Jördis kam.", "cp1251": "Пётр приехал.", "utf-8": "Zoë blieb."}
    user = server.start()
    tab = new_tab().open(server.address)
    page, chooser = tab.page, tab.page.locator("#add-documents [type=file]")
    chooser.last.set_input_files(tmp_path / "news")
    expect(page.get_by_text("3 files left out: not a document")).to_be_visible()
    assert files(user) == ["news/page.html"]

    chooser.first.set_input_files([write(t.encode(e), f"{e}.txt") for e, t in texts.items()])
    for encoding in ("cp1252", "cp1251"):
        expect(page.get_by_text(f"{encoding}.txt is not added yet")).to_be_visible()
        assert "--" not in page.locator("#add-documents").inner_text()
        page.get_by_role("radio", name=texts[encoding]).first.check()
        tab.click("Add it")
    expect(page.get_by_text("4 files added")).to_be_visible()
    assert {*texts.values()} < {s["text"] for s in user.get("sentences")["sentences"]}

    table = "sw,de\nAmina alifika mjini jana jioni.,Amina kam gestern Abend in die Stadt.\n"
    chooser.first.set_input_files([write(table, "one.csv"), write(table + "A b,C d", "two.csv")])
    page.get_by_role("radio", name="Amina kam gestern").check()
    tab.click("Add it")
    expect(page.get_by_text("two.csv is not added yet")).to_be_visible()
    tab.click("Leave it out")
    assert "one.csv" in files(user) and "two.csv" not in files(user)


def test_an_interrupted_upload_is_reported_and_a_stray_drop_is_taken(server, new_tab, write):
    user = server.start()
    user.start([STORY])
    tab = new_tab().open(f"{server.address}/#/start")
    page, chooser = tab.page, tab.page.locator("#add-documents [type=file]").first
    paths = [write(f"Habari ya {word}.", f"{word}.txt") for word in ("leo", "jana", "juzi")]
    page.route("**/api/files/documents?name=jana*", lambda route: route.abort())
    for then in (lambda: None, page.reload):
        chooser.set_input_files(paths)
        expect(page.get_by_role("button", name="Add the rest")).to_be_visible()
        then()
        expect(page.get_by_text("interrupted, with")).to_be_visible()
        expect(page.get_by_role("link", name="Some files are not added")).to_be_visible()
    chooser.set_input_files(paths)
    expect(page.get_by_text("interrupted, with 2 files still to go")).to_be_visible()
    page.unroute_all()
    tab.click("Add the rest")
    expect(page.get_by_text("4 files added")).to_be_visible()

    page.get_by_role("heading", name="A list of names").evaluate(DROP, ["towns.txt", "Mwanza"])
    page.get_by_role("radio", name="LOC").check()
    tab.click("Add it")
    expect(page.get_by_text("1 file added, with 1 name")).to_be_visible()
    tab.click("Mark", "link")
    tab.sentence.evaluate(DROP, ["dropped.txt", "Mvua imekoma."])
    expect(page.get_by_text("5 files added")).to_be_visible()


def test_types_are_renamed_merged_and_removed_and_a_bad_name_is_shown(server, new_tab):
    user = server.start()
    user.start([STORY])
    user.answer(user.find("Amina"), [[0, 10, "PER"], [19, 25, "LOC"]])
    tab = new_tab().open(f"{server.address}/#/start")
    page = tab.page

    def expect_marks(words, types):
        expect(page.get_by_text(words)).to_be_visible()
        assert [mark[2] for mark in user.find("Amina")["marks"]] == types

    page.get_by_label("A type of your own").fill("clan?")
    tab.click("Carry on marking")
    expect(page.get_by_text("'CLAN?' cannot be a type")).to_be_visible()
    page.get_by_label("A type of your own").clear()

    tab.click("remove LOC")
    expect(page.get_by_text("has 1 mark and 0 listed names")).to_be_visible()
    page.get_by_label("New name").fill("town")
    tab.press("Enter")
    expect_marks("LOC was renamed TOWN", ["PER", "TOWN"])
    tab.click("remove TOWN")
    page.get_by_label("Type to merge it into").select_option("ORG")
    tab.click("Merge into this")
    expect_marks("TOWN was merged into ORG", ["PER", "ORG"])
    tab.click("remove PER")
    tab.click("Remove it")
    expect_marks("PER was removed", ["ORG"])
    for words, types in [("was merged", ["PER", "ORG"]), ("was renamed", ["PER", "TOWN"])]:
        tab.click("Undo")
        expect_marks(words, types)
