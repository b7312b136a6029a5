"""The Results screen, in Chromium."""

import socket
import threading
from types import SimpleNamespace

import pytest

from crossling_ner.corpus.workbooks import write_xlsx
from crossling_ner.workbench.server import workbench_app
from tests.workbench.browsing import expect, httpx
from tests.workbench.reviewing import Reviewer
from tests.workbench.stand_ins import with_token

MARKUP = "<img src=x onerror=alert(1)>"
LETTERS = [
    "[Amina Juma|PER] alifika [Mwanza|LOC] jana. [Leo|PER] kuna mvua [Mwanza|LOC].",
    "[Rais Kikwete|PER] yuko [Dodoma|ORG]. Mto Mara umefurika.",
    "Mji wa [Rock City|LOC] ni mkubwa. Timu ya [Mwanza|LOC] imeshinda.",
]


@pytest.fixture
def server(bench):
    """In this process, so that a test can say what the model has read."""
    import uvicorn

    served = uvicorn.Server(uvicorn.Config(with_token(workbench_app(bench)), log_level="warning"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=served.run, args=([listener],))
        thread.start()
        yield SimpleNamespace(address=f"http://127.0.0.1:{listener.getsockname()[1]}")
        served.should_exit = True
        thread.join()


@pytest.fixture
def reviewer(server, bench):
    with httpx.Client(base_url=server.address, trust_env=False, timeout=60) as http:
        yield Reviewer(http, bench)


@pytest.fixture
def results(server, new_tab):
    def results(part=""):
        tab = new_tab()
        tab.page.goto(f"{server.address}/#/results/{part}")
        return tab

    return results


def then(tab, name, *keys):
    """Press `keys`, which lead to `name`."""
    tab.press(*keys)
    expect(tab.page.locator(".name-title h2")).to_have_text(name)


@pytest.mark.parametrize("bare, affixed", [("ሱዳን", "ለሱዳን"), ("Tana", "Tanani")])
def test_the_same_name_without_its_affix_is_offered_with_no_typing(
    reviewer, results, bare, affixed
):
    reviewer.bring(f"[{affixed}|ORG] a. [{affixed}|ORG] b.", f"[{bare}|LOC] c. [Dodoma|LOC] d.")
    assert reviewer.view(affixed)["suggestions"] == []
    tab = results()
    then(tab, affixed)
    tab.press("m")
    expect(tab.page.locator(".panel-choices button b")).to_have_text([bare])


def test_each_verdict_by_keyboard_alone(reviewer, results):
    reviewer.bring(*LETTERS)
    tab = results()
    page = tab.page
    then(tab, "Mwanza")
    team = page.locator(".name-mention").all_text_contents().index("Timu ya Mwanza imeshinda.2.txt")
    tab.press(f"Shift+Digit{team + 1}", "3")
    expect(page.locator(".name-mention")).to_have_count(2)
    then(tab, "Amina Juma", "Enter")
    then(tab, "Dodoma", "Enter")
    then(tab, "Leo", "2")
    then(tab, "Rais Kikwete", "Enter")
    then(tab, "Leo", "z")
    then(tab, "Rais Kikwete", "n")
    then(tab, "Rock City", "e", "Shift+ArrowRight", "Enter")
    tab.press("m")
    page.keyboard.type("mwa")
    expect(page.locator(".panel-choices button")).to_have_count(2)
    then(tab, "Mwanza", "Enter")
    expect(page.get_by_text("That was the last in this list.")).to_be_visible()
    expect(page.get_by_text("8 of 8 mentions checked (100%)")).to_be_visible()

    tab.press("/")
    page.keyboard.type("mto ma")
    page.get_by_role("group", name="Mto Mara").get_by_role("button", name="LOC").click()
    then(tab, "Mto Mara")
    assert reviewer.rows() == [
        ("Mwanza", "LOC", 3, "checked"),
        ("Amina Juma", "PER", 1, "checked"),
        ("Dodoma", "LOC", 1, "checked"),
        ("Kikwete", "PER", 1, "checked"),
        ("Mto Mara", "LOC", 1, "checked"),
        ("Mwanza", "ORG", 1, "checked"),
        ("Leo", "PER", 1, "rejected"),
    ]


def test_the_place_is_kept_and_no_name_is_passed_over(reviewer, results, monkeypatch):
    monkeypatch.setattr("crossling_ner.workbench.results.PAGE_OF_NAMES", 3)
    names = ["Amina", "Baraka", "Chausiku", "Daudi", "Eliya", "Faraja", "Goma", "Hamisi"]
    reviewer.bring(" ".join(f"Jana [{name}|PER] alifika." for name in names))
    tab = results()
    tab.page.get_by_label("Status").select_option("unchecked")
    tab.page.get_by_label("Order").select_option("name")
    tab.page.get_by_role("button", name="Daudi").click()
    then(tab, "Daudi")
    then(tab, "Eliya", "Enter")
    tab.click("0.txt", "link")
    expect(tab.sentence).to_have_text("Jana Eliya alifika.")
    tab.page.go_back()
    then(tab, "Eliya")
    tab.page.reload()
    then(tab, "Eliya")
    expect(tab.page.get_by_label("Order")).to_have_value("name")
    for name in [*names[5:], *names[:3]]:
        then(tab, name, "Enter")


def test_a_registers_warning_is_shown(reviewer, results, tmp_path):
    reviewer.bring("[Leo|PER] amefika.")
    rows = [["id", "name"], ["007", "Leo"]]
    write_xlsx(tmp_path / "all.xlsx", {"people": rows, "towns": rows})
    tab = results("links")
    tab.page.locator("[type=file]").set_input_files(tmp_path / "all.xlsx")
    expect(tab.page.get_by_text("all.xlsx: read only the sheet 'people'")).to_be_visible()


def test_suggestions_and_doubtful_links_take_one_key(reviewer, results, write):
    reviewer.bring("[Zawadi Mrembwa|PER] na [Petro Mrembwa|PER] wamefika.", "[Mrembwa|PER] yupo.")
    tab = results("links")
    register = write("id,name\n007,Petro Mrembwa\n008,Petro Mrembwa\n", "people.csv")
    tab.page.locator("[type=file]").set_input_files(register)
    tab.click("Review the doubtful links")
    then(tab, "Mrembwa")
    then(tab, "Mrembwa", "l")
    expect(tab.page.locator(".panel-choices button")).to_have_count(3)
    tab.press("Escape")
    tab.page.get_by_role("button", name="Petro Mrembwa").click()
    then(tab, "Petro Mrembwa")
    tab.press("l")
    tab.page.locator(".panel-choices button", has_text="008").click()
    expect(tab.page.get_by_text("You linked it to")).to_be_visible()
    expect(tab.page.locator(".question")).to_contain_text("Is it the same asMrembwa")
    tab.press("y")
    expect(tab.page.locator(".last-verdict")).to_contain_text("Mrembwa: merged")
    assert [(row["name"], row["count"], row["link"]) for row in reviewer.table()] == [
        ("Petro Mrembwa", "2", "008"),
        ("Zawadi Mrembwa", "1", ""),
    ]


def test_right_to_left_and_markup_stay_as_written(reviewer, results):
    reviewer.bring("BBC تقول إن [محمد|PER] صلاح وصل اليوم.", f"Tazama [{MARKUP}|ORG] hapa.")
    tab = results()
    then(tab, MARKUP)
    expect(tab.page.locator("main img")).to_have_count(0)
    then(tab, "محمد", "Enter")
    before, after = (tab.page.locator(side).bounding_box() for side in (".before", ".after"))
    assert after["x"] < before["x"]
    then(tab, "محمد صلاح", "e", "ArrowLeft", "Enter")


def test_a_download_waits_is_slow_fails_and_is_tried_again(reviewer, results):
    reviewer.bring(LETTERS[0])
    reviewer.bring(LETTERS[1], read=False)
    tab = results("downloads")
    page, held, saved = tab.page, [], []
    page.on("download", lambda download: saved.append(download.suggested_filename))
    tab.click("Names as CSV")
    expect(page.get_by_text("names.csv will be downloaded when that is done")).to_be_visible()
    with page.expect_download():
        tab.click("Download it as it is")
    expect(page.get_by_text("Saved as UNFINISHED-names.csv")).to_be_visible()

    page.route("**/downloads/*", lambda route: held.append(route))
    tab.click("Names as CSV")
    with page.expect_request("**/downloads/*"):
        reviewer.read()
    expect(page.get_by_text("Making names.csv…")).to_be_visible()
    tab.click("Names as CSV")
    (request,) = held
    request.abort()
    expect(page.get_by_text("names.csv was not downloaded.")).to_be_visible()
    page.unroute("**/downloads/*")
    with page.expect_download() as started:
        tab.click("Try again")
    assert saved == ["UNFINISHED-names.csv", "names.csv"]
    expect(page.locator(".download-notices")).to_be_hidden()

    table = started.value.path().read_bytes().replace(b"Dodoma,ORG", b"Dodoma,LOC")
    file = {"name": "names.csv", "mimeType": "text/csv", "buffer": table}
    page.locator("[type=file]").set_input_files(file)
    expect(page.get_by_text("names.csv: took in 1 row.")).to_be_visible()
    assert ("Dodoma", "LOC", 1, "") in reviewer.rows()
