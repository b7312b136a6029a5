"""The Mark screen, in Chromium: no answer is lost, and none is given unseen."""

from tests.workbench.browsing import expect

STORY = "Amina Juma alifika Mwanza Jumatatu. Mto Mara umefurika Jumatatu. Watu wamehama."
AMINA, MWANZA = [0, 10, "PER"], [19, 25, "LOC"]
LONG_TYPE = "TRADITIONAL_AUTHORITY_OR_COUNCIL_OF_ELDE"


def test_going_back_skipping_and_leaving_an_edit_lose_and_fake_nothing(server, new_tab):
    user = server.start()
    user.start([STORY], learn_unasked=False)
    user.answer(user.find("Amina"), [AMINA])
    user.answer(user.find("Mara"), status="skipped")
    tab = new_tab().open(server.address, user.find("wamehama"))
    page = tab.page
    for key, words in zip(
        "bbffbb", ["Mara", "Amina", "Mara", "Watu", "Mara", "Amina"], strict=True
    ):
        tab.move_on(key)
        expect(tab.sentence).to_contain_text(words)

    tab.press("ArrowRight", "3")
    expect(page.locator(".source b")).to_have_text("Changed, and not saved until you accept")
    tab.move_on("f")
    expect(page.get_by_text("You changed 1 sentence and did not accept")).to_be_visible()
    tab.click("Show")
    expect(page.locator(".source b")).to_contain_text("not saved")
    tab.move_on("s")
    assert user.find("Amina")["marks"] == [AMINA]
    expect(page.locator(".reminders")).to_be_empty()

    tab.move_on()
    tab.move_on("z")
    assert user.find("Mara")["status"] == "skipped"
    tab.move_on("b")
    tab.click("Withdraw")
    expect(page.locator(".source b")).to_be_empty()
    assert user.find("Amina")["status"] == "open"
    tab.press("z")
    expect(page.get_by_text("You confirmed this earlier")).to_be_visible()
    assert user.find("Amina")["marks"] == [AMINA]


def test_a_double_click_or_a_held_key_answers_one_sentence(server, new_tab):
    user = server.start()
    user.start([f"Watu wa {'ab' * n}a wamehama." for n in range(9)], learn_unasked=False)
    tab = new_tab()
    page = tab.page
    page.clock.install()
    tab.open(server.address, user.send("POST", "next"))
    desk, accept = page.locator(".desk"), page.get_by_role("button", name="Accept")

    def confirmed():
        """Once any request that the page has begun is over."""
        page.evaluate("fetch('api/status').then(Boolean)")
        return user.get("status")["counts"]["confirmed"]

    accept.hover()
    tab.glance()
    first = desk.get_attribute("data-sentence")
    page.mouse.down(), page.mouse.up()
    expect(desk).not_to_have_attribute("data-sentence", first)
    tab.glance()
    page.mouse.down(click_count=2), page.mouse.up(click_count=2)
    assert confirmed() == 1

    second = desk.get_attribute("data-sentence")
    page.keyboard.down("Enter")
    expect(desk).not_to_have_attribute("data-sentence", second)
    tab.glance()
    accept.focus()
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert confirmed() == 2

    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 3600)
    tab.sentence.focus()
    third = desk.get_attribute("data-sentence")
    tab.press("Enter")
    expect(desk).not_to_have_attribute("data-sentence", third)
    tab.press("Enter")
    assert confirmed() == 3


def test_a_sentence_is_not_accepted_before_its_end_has_been_shown(server, new_tab):
    long, longer = ("Watu " + "wamehama " * count + "leo." for count in (54, 400))
    user = server.start()
    user.start([long], learn_unasked=False, types=["PER", LONG_TYPE, "LOC", "ORG"])
    user.add_tagged({longer: [[0, 4, LONG_TYPE]]})
    tab = new_tab()
    page = tab.page
    page.set_viewport_size({"width": 1366, "height": 650})
    found = user.get("sentences", status="open")["sentences"][0]
    tab.open(server.address, found)
    for part in (tab.sentence, page.locator("header"), page.locator(".answers")):
        expect(part).to_be_in_viewport(ratio=0.99)

    page.set_viewport_size({"width": 390, "height": 844})
    tab.open(server.address, user.get("sentences", status="confirmed")["sentences"][0])
    tab.glance()
    tab.click("Read on")
    assert user.find(longer)["unchecked_types"] == ["PER", "LOC", "ORG"]
    page.locator(".reading").evaluate("(reading) => reading.scrollTo(0, 1e6)")
    expect(page.get_by_role("button", name="Accept")).to_be_in_viewport(ratio=0.99)
    tab.move_on()
    assert user.find(longer)["unchecked_types"] == []

    for screen, part in [("Mark", ".sentence"), ("Start", ".chip"), ("Search", ".row")]:
        tab.click(screen, "link")
        expect(page.locator(part).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), screen


def test_resizing_a_mark_spares_its_neighbour_and_stops_where_it_is_let_go(server, new_tab):
    bengali = "সে বাংলাদেশে থাকে।"
    user = server.start()
    user.start([STORY, bengali], learn_unasked=False)
    user.answer(user.find("Amina"), [[0, 5, "PER"], [6, 10, "ORG"], MWANZA])
    tab = new_tab().open(server.address, user.find("Amina"))
    tab.press("ArrowRight", "Shift+ArrowRight")
    assert (tab.selected(), tab.labels()) == ("Amina Juma", ["PER", "ORG", "LOC"])
    tab.press("1")
    assert tab.labels() == ["PER", "LOC"]

    tab.drag_handle("end", tab.edge(30, "right"))
    assert (tab.selected(), tab.labels()) == ("Amina Juma alifika", ["PER", "LOC"])
    tab.press("z", "ArrowRight")
    assert tab.selected() == "Amina Juma"
    for past in (-3, 3):
        tab.drag_handle("end", tab.edge(7, "right") + past)
        assert tab.selected() == "Amina Ju"

    tab.open(server.address, user.find(bengali))
    tab.page.mouse.click(*tab.place(3, 6))
    tab.drag_handle("end", tab.place(10, 12)[0])
    assert tab.selected() == "বাংলাদেশ"


def test_a_late_type_and_a_corrected_file_bring_earlier_sentences_back(server, new_tab):
    user = server.start()
    user.start([STORY], learn_unasked=False)
    user.answer(user.find("Amina"), [AMINA, MWANZA])
    tab = new_tab().open(server.address, user.find("Mara"))
    page = tab.page
    user.send("PUT", "settings", {"types": ["PER", "LOC", "ORG", "DATE"]})
    expect(page.locator(".type-button")).to_have_count(4)
    tab.press("ArrowLeft", "4")
    tab.move_on()

    expect(page.get_by_text("1 earlier sentence may have an unmarked DATE")).to_be_visible()
    tab.click("Go over them")
    expect(page.get_by_text("Not yet checked for DATE")).to_be_visible()
    assert tab.labels() == ["PER", "LOC", "DATE?"]
    tab.move_on()
    assert user.find("Amina")["marks"] == [AMINA, MWANZA, [26, 34, "DATE"]]

    user.add("documents", "story.txt", STORY.replace("Mwanza", "Mwanzo"))
    tab.move_on()
    expect(page.locator(".earlier-text")).to_contain_text("alifika Mwanza")
    assert tab.labels() == ["PER", "LOC?", "DATE"]
    tab.move_on()
    assert user.find("Mwanzo")["marks"] == [AMINA, MWANZA, [26, 34, "DATE"]]
