"""The page when its server stops in the middle of a request, and comes back."""

import pytest

from tests.workbench.browsing import expect

STORY = "Amina Juma alifika Mwanza jana. Mto Mara ulifurika jana. Watu wamehama."
AMINA, MWANZA = [0, 10, "PER"], [19, 25, "LOC"]


def unanswered(route):
    route.abort("connectionreset")


def broken_off(route):
    route.fulfill(status=200, content_type="application/json", body='{"types": [')


@pytest.mark.parametrize("failure", [unanswered, broken_off])
@pytest.mark.parametrize(
    ("screen", "route", "words"),
    [
        ("mark", "status", "2 sentences confirmed and saved"),
        ("mark", "next", "Watu wamehama."),
        ("mark", "revisits", "1 earlier sentence may have an unmarked DATE"),
        ("progress", "progress", "Carry on marking"),
        ("results", "names*", "Amina Juma"),
    ],
)
def test_what_was_lost_is_asked_for_again(server, new_tab, screen, route, words, failure):
    user = server.start()
    user.start([STORY], learn_unasked=False)
    user.answer(user.find("Amina"), [AMINA, MWANZA])
    user.send("PUT", "settings", {"types": ["PER", "LOC", "ORG", "DATE"]})
    user.answer(user.find("Mara"), [[19, 23, "DATE"]])
    page = new_tab().page

    page.route(f"**/api/{route}", failure)
    page.goto(f"{server.address}/#/{screen}")
    expect(page.locator("#trouble")).to_contain_text("has stopped")
    page.unroute_all(behavior="wait")

    expect(page.get_by_text(words).first).to_be_visible()
    expect(page.locator("#trouble")).to_be_hidden()
