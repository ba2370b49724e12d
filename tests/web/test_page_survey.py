"""A subject's survey and people, from the routes and in the page."""

import json

from tests.maps.browsing import listed_ids, wait_for_map
from tests.web.using import click, downloaded, downloaded_ids, expect, lit_ids, press, visit

SUBJECT = "language models"


def test_the_routes_give_what_python_gives_for_words_or_papers(client, library):
    for asked, given in [({"q": SUBJECT}, {"text": SUBJECT}), ({"id": ["icml2025-08"]}, {"like": ["icml2025-08"]})]:
        survey = json.loads(json.dumps(library.survey(**given, venue="ICML").to_dict()))
        people = [each.to_dict() for each in library.people(**given, k=3)]

        assert survey["papers"]
        assert client.get("/api/survey", params=asked | {"venue": "ICML"}).json() == survey
        assert client.get("/api/people", params=asked | {"k": 3}).json() == people
        assert client.post("/api/people", json=asked | {"k": 3}).json() == people
    for route in ("survey", "people", "survey?q=a&id=icml2025-08"):
        assert client.get(f"/api/{route}").status_code == 400


def test_a_survey_lights_its_subject_and_opens_its_subtopics(page, library):
    survey = library.survey(SUBJECT)
    ids, part = [hit.paper.id for hit in survey.papers], survey.subtopics[0]
    visit(page, "/?q=language+models")
    wait_for_map(page)

    click(page, "Survey")
    expect(page.locator("h4 span:first-child")).to_have_text([each.label for each in survey.subtopics])
    assert (lit_ids(page), downloaded_ids(page)) == (set(ids), ids)
    assert SUBJECT in downloaded(page, "Report")

    page.locator("h4 a").first.click()
    expect(page.locator(".chips .chip")).to_have_text([part.label])
    assert (listed_ids(page), lit_ids(page)) == (list(part.paper_ids)[:30], set(part.paper_ids))
    press(page, "Escape")
    assert lit_ids(page) == set(ids)


def test_people_are_listed_with_their_papers_lit_and_a_name_leads_to_them(page, library):
    people = library.people(SUBJECT, k=20)
    visit(page, "/?q=language+models&view=people")
    wait_for_map(page)

    expect(page.locator("h4 span:first-child")).to_have_text([each.name for each in people])
    assert lit_ids(page) == {id for each in people for id in each.paper_ids}
    page.locator("h4 a").first.click()

    expect(page.locator(".chips .chip")).to_have_text([f"By {people[0].name}"])
    assert set(listed_ids(page)) >= set(people[0].paper_ids)
