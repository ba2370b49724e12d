"""The token: without it, another account on the machine can neither read nor change anything."""

import stat
import sys

import pytest

from explorer.errors import InvalidArgument
from explorer.web import access
from explorer.web.access import Access
from tests.maps.browsing import NO_WEBGL, watched_page
from tests.web.conftest import TOKEN, client_of


def test_no_route_answers_without_the_token(address, library):
    for token in ("", "wrong", TOKEN[:-1], f"{TOKEN}x"):
        with client_of(address, token) as stranger:
            routes = stranger.get("/openapi.json").json()["paths"] | {"/api/token": ["post"]}
            for path, methods in routes.items():
                for reply in (stranger.request(method, path, json={}) for method in methods):
                    assert (path, reply.status_code) == (path, 401)
                    assert "paper-explorer serve" in reply.json()["detail"]


def test_the_public_pages_are_the_same_for_every_index(serving, address, index):
    with serving(index) as other:
        for path in ("/", "/docs", "/openapi.json"):
            assert client_of(address, "").get(path).text == client_of(other, "").get(path).text


def test_the_token_is_made_once_and_only_its_owner_can_read_it(monkeypatch, tmp_path):
    monkeypatch.delenv("PAPER_EXPLORER_TOKEN")
    monkeypatch.setattr(access, "user_config_path", lambda *_, **__: tmp_path / "settings")

    first, second = Access(), Access()

    assert len(first.token) >= 32
    assert first.token == second.token
    assert sys.platform == "win32" or stat.S_IMODE((tmp_path / "settings" / "token").stat().st_mode) == 0o600


def test_a_token_that_no_header_can_carry_is_refused(monkeypatch):
    monkeypatch.setenv("PAPER_EXPLORER_TOKEN", "clé secrète")

    with pytest.raises(InvalidArgument, match="ASCII"):
        Access()


def test_the_ticket_on_a_browsers_command_line_works_once():
    door = Access()
    ticket = door.ticket

    assert door.exchange(TOKEN) == TOKEN
    assert door.admits(ticket)
    assert door.exchange(ticket) == TOKEN
    assert not door.admits(ticket)


def test_a_page_says_how_to_get_in_and_after_one_visit_bookmarks_outlive_a_restart(browser, serving, library):
    from playwright.sync_api import expect

    with watched_page(browser) as page:
        page.add_init_script(NO_WEBGL)
        with serving(library) as address:
            page.goto(f"{address}/?q=reward")
            expect(page.locator("body")).to_contain_text("needs its token")
            page.goto(f"{address}/?q=reward&token={TOKEN}")
            expect(page.locator(".row")).to_have_count(30)
        assert (page.url, page.context.cookies()) == (f"{address}/?q=reward", [])

        with serving(library, port=int(address.rpartition(":")[2])):
            page.goto(f"{address}/?q=coral&token=stale")
            expect(page.locator(".row")).to_have_count(30)
