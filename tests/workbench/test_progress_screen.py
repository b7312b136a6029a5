from tests.workbench.browsing import expect
from tests.workbench.conftest import sample_marks


def test_a_failed_round_is_in_sight_beside_a_long_sentence(server, new_tab, folder):
    (folder / "orders").write_text("refuse")
    user = server.start()
    user.start(["Und dann kam noch einer, " * 30 + "der letzte."], learn_unasked=False)
    user.add_tagged(sample_marks(20))
    tab = new_tab()
    tab.page.set_viewport_size({"width": 1366, "height": 650})
    tab.open(server.address)
    tab.sentence.evaluate("(sentence) => sentence.scrollIntoView(false)")
    user.send("POST", "learn")
    expect(tab.page.get_by_text("The disk is full.")).to_be_in_viewport(ratio=1)
    expect(tab.page.get_by_role("button", name="Try again")).to_be_in_viewport(ratio=1)
    tab.click("Search", "link")
    expect(tab.page.get_by_role("link", name="Learning failed")).to_be_in_viewport()


def test_it_shows_edges_that_disagree_and_types_with_too_few_examples(server, new_tab):
    user = server.start()
    user.start(["Nichts."], learn_unasked=False, types=["PER", "RIVER"])
    user.add_tagged({f"Gast{n} kam.": [[0, 4, "PER"]] for n in range(20)})
    user.add_tagged(
        {"Rais Samia amefika.": [[0, 10, "PER"]], "Rais Samia amesema.": [[5, 10, "PER"]]},
        "b.jsonl",
    )
    tab = new_tab().open(server.address)
    tab.click("Progress", "link")
    disputed = tab.page.locator(".contradiction summary", has_text="Rais Samia")
    expect(disputed).to_contain_text("on “Samia”")
    too_few = tab.page.get_by_role("row").filter(has_text="Too few examples")
    expect(too_few).to_have_count(1)
    expect(too_few).to_contain_text("RIVER")
