"""A small index and a real Chromium, for the tests of the saved map and of the server."""

import shutil
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from urllib.parse import urlsplit

import numpy as np
import pytest

from explorer import Paper, PaperIndex
from explorer.storage.sql.entries import write_entries
from tests.storage.made_up import add_as_own

# Cleaning strips real tags on the way in, so this text is put into the database directly.
HOSTILE = Paper(
    id='10.1234/a "b"/<i>#?&',
    title='Coral </script><img src="/injected" onerror="window.injected=1"><!--<script>',
    abstract="Reefs 🪸 bleach. <b>Warm</b> water 🪸 kills coral <script>window.injected=1</script> polyps.",
    authors=('<img src="/injected">',),
    venue="<u>Reefs</u>",
    year=1999,
    url="javascript:window.injected=1",
)
PAPERS = 39
CROWD = 608
PATIENCE = 90_000  # milliseconds; a busy machine with no GPU needs them

FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
]
NO_WEBGL = """
    const real = HTMLCanvasElement.prototype.getContext;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind.includes("webgl") ? null : real.call(this, kind, ...rest);
    };
"""


@cache
def _original(seeds_folder):
    folder = shutil.copytree(seeds_folder, seeds_folder.with_name("library"))
    with PaperIndex.open(folder) as index:
        index.add(Paper(id=HOSTILE.id, title="Coral", abstract="Warm water kills coral reefs."))
        with index.store.writing():
            with index.store.db.transaction():
                ((key, entry),) = index.store.db.entries(index.store.db.keys()[-1:].tolist()).items()
                write_entries(index.store.db, {key: replace(entry, paper=HOSTILE)}, {})
                index.store.db.touch()
            index.store.refresh(rebuild=True)
        index.map().save(folder.parent / "warm.html")
    return folder


def open_library(seeds_folder, parent):
    """A fresh copy of the 38 sample papers and HOSTILE, with its topics and layout ready."""
    return PaperIndex.open(shutil.copytree(_original(seeds_folder), parent / "library"))


@cache
def _crowd(seeds_folder):
    random = np.random.default_rng(0)
    with PaperIndex.open(seeds_folder) as seeds:
        originals, vectors = list(seeds), seeds.vectors()
    papers = [
        {"id": f"{seed.id}-{n}", "title": f"{seed.title} {n}", "doi": f"10.1234/{seed.id}.{n}", "year": 2008 + n}
        for seed in originals
        for n in range(16)
    ]
    with PaperIndex.open(seeds_folder.with_name("crowd"), create=True) as index:
        add_as_own(index, papers, vectors.repeat(16, axis=0) + random.normal(0, 0.03, (CROWD, 384)))
        index.topics(24)
        index.map().to_dict()
        return index.path


def open_crowd(seeds_folder, parent):
    """Sixteen variants of each sample paper: enough that points lie close together, and names compete for room."""
    return PaperIndex.open(shutil.copytree(_crowd(seeds_folder), parent / "crowd"))


@contextmanager
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not program:
        pytest.skip("there is no Chromium on PATH")
    playwright.expect.set_options(timeout=PATIENCE)
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=program, args=FLAGS) as browser:
        yield browser


@contextmanager
def watched_page(browser, **options):
    """A page that fails its test on a script error, an injection, or any request that would leave loopback."""
    faults = []

    def check(request):
        address = urlsplit(request.url)
        if "injected" in address.path or (address.scheme not in ("file", "blob") and address.hostname != "127.0.0.1"):
            faults.append(request.url)

    options = {"viewport": {"width": 1000, "height": 640}, "reduced_motion": "reduce"} | options
    with browser.new_context(**options) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        context.on("request", check)
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
        yield page
        assert page.evaluate("window.injected") is None
    assert faults == []


def wait_for_map(page, points=PAPERS):
    page.locator(f'.map[data-points="{points}"] .label').first.wait_for()


def beads(page):
    """The centre of each lit paper on the screen, in the order of the list."""
    boxes = page.locator(".bead").evaluate_all("all => all.map(bead => bead.getBoundingClientRect().toJSON())")
    return [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in reversed(boxes)]


def next_frames(page):
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")


def lasso_left_half(page, share=0.5):
    box = page.locator(".map canvas").bounding_box()
    left, middle = box["x"] + 3, box["x"] + box["width"] * share
    top, bottom = box["y"] + 3, box["y"] + box["height"] - 3
    page.keyboard.down("Shift")
    page.mouse.move(left, top)
    page.mouse.down()
    for corner in ((middle, top), (middle, bottom), (left, bottom)):
        page.mouse.move(*corner)
    page.mouse.up()
    page.keyboard.up("Shift")


def ids_in_left_half(index):
    """Worked out from the layout, with none of the page's code."""
    table = index.to_dataframe()
    return list(table.id[table.x < (table.x.min() + table.x.max()) / 2])


def expect_list(page, papers):
    from playwright.sync_api import expect

    expect(page.locator(".row .title")).to_have_text([getattr(each, "paper", each).title for each in papers])


def listed_ids(page):
    return page.locator("li.row").evaluate_all("rows => rows.map(row => row.dataset.id)")
