"""What a user does with the served page, and what the tests then read from it."""

import csv
import io
from urllib.parse import parse_qs, urlsplit

import pytest

expect = pytest.importorskip("playwright.sync_api").expect

LIKE, DISLIKE, MORE, UNDO, REDO = "Alt+ArrowUp", "Alt+ArrowDown", "Alt+Enter", "Control+z", "Control+Shift+z"


def settled(page):
    """Wait until every change is saved and the page shows its address."""
    expect(page.locator(".explorer")).to_have_attribute("aria-busy", "false")


def visit(page, address):
    page.goto(address)
    settled(page)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    settled(page)


def click(page, name, role="link"):
    page.get_by_role(role, name=name, exact=True).first.click()
    settled(page)


def drop(page, *paths):
    """Drag files or folders from the disk onto the map, through the browser's own input handling."""
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": 600, "y": 300, "data": data})
    browser.detach()


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("button", name=name, exact=True).first.click()
    return download.value.path().read_text(encoding="utf-8-sig")


def downloaded_ids(page):
    return [row["id"] for row in csv.DictReader(io.StringIO(downloaded(page, "CSV")))]


def lit_ids(page):
    return set(page.locator(".bead").evaluate_all("beads => beads.map(bead => bead.dataset.id)"))


def lasso(page, left, top, right, bottom):
    """The corners are shares of the map's width and height."""
    box = page.locator(".map canvas").bounding_box()
    corners = [(left, top), (right, top), (right, bottom), (left, bottom)]
    first, *others = ((box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in corners)
    page.keyboard.down("Shift")
    page.mouse.move(*first)
    page.mouse.down()
    for corner in others:
        page.mouse.move(*corner)
    page.mouse.up()
    page.keyboard.up("Shift")
    settled(page)


def ids_inside(scene, area):
    """The papers in a lasso that an address holds, worked out with none of the page's code."""
    from matplotlib.path import Path

    numbers = [int(each) / 1e4 for each in area.split("_")]
    inside = Path(list(zip(numbers[::2], numbers[1::2], strict=True))).contains_points(
        list(zip(scene["x"], scene["y"], strict=True))
    )
    return [id for id, is_inside in zip(scene["ids"], inside, strict=True) if is_inside]


def state_of(page):
    return parse_qs(urlsplit(page.evaluate("location.href")).query)


def marks(index):
    return {paper.id: paper.mark for paper in index if paper.mark}


def port_of(address):
    return int(address.rpartition(":")[2])
