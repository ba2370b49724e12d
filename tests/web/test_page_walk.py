"""Random steps through the page. After each, the list, map, chips, address and download must agree with each other and
with the index, and nothing that the user has kept may have changed unasked."""

import os
import random
from dataclasses import dataclass, field

import pytest

from tests.maps.browsing import CROWD, listed_ids, wait_for_map
from tests.web.conftest import admitted_page
from tests.web.using import REDO, UNDO, downloaded_ids, ids_inside, lasso, lit_ids, press, settled, state_of

SEEDS = range(int(os.environ.get("PAPER_EXPLORER_WALKS", 2)))
STEPS = 45
WORDS = ["multilingual", "diffusion model", "language", "understanding", "robustness", "judge"]
CHIPS = ("area", "topic", "venue", "from", "to", "author", "collection")


def kept_in(index):
    return {
        each.id: (each.mark, each.note, each.collections)
        for each in index
        if each.mark or each.note or each.collections
    }


def expected_ids(index, scene, state):
    """The list that an address asks for, and whether it is ranked."""
    one = {name: values[0] for name, values in state.items()}
    filters = {name: state[name] for name in ("venue", "author", "collection") if name in state}
    filters["topic"] = one.get("topic")
    filters["year"] = (one.get("from"), one.get("to"))
    filters["marked"] = one["tab"] if one.get("tab") in ("liked", "disliked") else None
    if "area" in one:
        filters["among"] = ids_inside(scene, one["area"])
    k, text = int(one.get("k", 30)), one.get("q", "").strip()
    if one.get("tab") == "notes":
        papers = index.papers(noted=True, **filters)
        return [
            each.id for each in papers if all(w in f"{each.note} {each.title}".lower() for w in text.split())
        ], False
    if one.get("tab") == "recommended":
        hits = index.recommend(k=k, **filters) if any(index.papers(marked="liked")) else []
    elif "like" in one or "around" in one:
        lassoed = ids_inside(scene, one["around"]) if "around" in one else []
        if lassoed and "like" in one:
            filters["among"] = set(scene["ids"]) - set(lassoed)
        hits = index.similar(state.get("like", lassoed), k, about=text or None, **filters)
    elif text:
        hits = index.search(text, k, **filters)
    else:
        return [each.id for each in index.papers(**filters)] if state.keys() & {*CHIPS, "tab"} else [], False
    return [hit.paper.id for hit in hits], True


@dataclass
class Walk:
    """Each `step_` method returns whether it could be taken. `past` ends with what the index should hold."""

    page: object
    index: object
    choose: random.Random
    past: list = field(default_factory=lambda: [{}])
    future: list = field(default_factory=list)
    undoable: int = 0

    def pick(self, selector):
        found = self.page.locator(selector)
        return (count := found.count()) and found.nth(self.choose.randrange(min(count, 8)))

    def click(self, selector):
        if target := self.pick(selector):
            target.click()
        return target

    def keep(self, id, **changes):
        before = dict(zip(("mark", "note", "collections"), self.past[-1].get(id, (None, "", ())), strict=True))
        if (after := before | changes) != before:
            kept = self.past[-1] | {id: tuple(after.values())}
            self.past.append({each: values for each, values in kept.items() if any(values)})
            self.future, self.undoable = [], self.undoable + 1

    def open_paper(self):
        return self.page.locator("article").count() and self.page.locator("article").get_attribute("data-id")

    def step_type_wherever_the_focus_is(self):
        if self.page.locator("main :is(input, textarea, select):focus").count():
            return False
        self.page.keyboard.type(self.choose.choice(WORDS))
        return True

    def step_mark(self):
        if row := self.pick(".row:has(.actions)"):
            id, mark = row.get_attribute("data-id"), self.choose.choice(["liked", "liked", "disliked"])
            row.locator(f".{mark}").click()
            self.keep(id, mark=None if self.past[-1].get(id, [None])[0] == mark else mark)
        return row

    step_mark_again = step_mark

    def step_write_a_note(self):
        if id := self.open_paper():
            note = f"{self.choose.choice(WORDS)} {len(self.past)}"
            self.page.get_by_label("Your note").fill(note)
            self.page.locator("h2").click()
            self.keep(id, note=note)
        return id

    def step_collect(self):
        if id := self.open_paper():
            self.page.get_by_label("Add to a collection").fill("thesis")
            self.page.keyboard.press("Enter")
            self.keep(id, collections=("thesis",))
        return id

    def step_undo_or_redo(self):
        if state_of(self.page).get("collection"):
            return False  # the collection might cease to be
        self.page.locator("main").focus()
        if self.future and self.choose.random() < 0.5:
            press(self.page, REDO)
            self.past.append(self.future.pop())
            self.undoable += 1
        else:
            press(self.page, UNDO)
            if self.undoable:
                self.future.append(self.past.pop())
                self.undoable -= 1
        return True

    def step_open_a_paper(self):
        return self.click(".row .title")

    def step_more_like_this(self):
        return self.click(".row .similar")

    def step_more_like_these(self):
        return self.click(".whole a:text('More like these')")

    def step_lasso(self):
        left, top = self.choose.uniform(0.02, 0.5), self.choose.uniform(0.12, 0.5)
        lasso(self.page, left, top, left + 0.45, top + 0.38)
        return True

    def step_switch_tab(self):
        return self.click(".tabs a:not(:text('Draft')), nav[aria-label='What you have kept'] a")

    def step_follow_a_link(self):
        return self.click(".links a, article a.chip, .kept .chip a, .authors a")

    def step_remove_a_chip(self):
        return self.click(".chips .chip")

    def step_filter_by_venue_or_year(self):
        self.page.get_by_role("button", name="Filters", exact=True).click()
        name, values = self.choose.choice([("from", ["", "2012", "2020"]), ("to", ["", "2022"])])
        self.page.locator(f"select[name={name}]").select_option(self.choose.choice(values))
        self.page.get_by_role("button", name="Filters", exact=True).click()
        return True

    def step_show_more_or_update(self):
        return self.click(".more, .update")

    def step_escape(self):
        self.page.keyboard.press("Escape")
        return True

    def step_go_back(self):
        if depth := self.page.evaluate("history.state?.depth"):
            self.page.evaluate("new Promise(done => { addEventListener('popstate', done); history.back() })")
        return depth

    def step_reload(self):
        if self.choose.random() < 0.6:
            return False
        self.page.reload()
        wait_for_map(self.page, CROWD)
        self.future, self.undoable = [], 0
        return True

    def check(self, scene):
        page, kept = self.page, self.past[-1]
        settled(page)
        state, rows = state_of(page), listed_ids(page)
        assert kept_in(self.index) == kept
        assert page.get_by_role("searchbox").input_value() == state.get("q", [""])[0]
        shown_marks = page.locator(".row").evaluate_all("rows => rows.map(row => row.dataset.mark ?? null)")
        assert shown_marks == [kept.get(id, [None])[0] for id in rows]
        if "paper" in state:
            assert self.open_paper() == state["paper"][0]
            assert page.get_by_label("Your note").input_value() == self.index.get(state["paper"][0]).note
            assert rows == [hit.paper.id for hit in self.index.similar(state["paper"])]
            assert lit_ids(page) == set(rows)
            return
        if page.get_by_text("No collection").count():  # Back has led to one that was undone since
            assert not self.index.info().collections
            return

        chips = sum(len(state.get(name, ())) for name in CHIPS) + bool(state.keys() & {"like", "around"})
        assert page.locator(".chips .chip").count() == chips
        members = page.locator(".row:not(.gone)").evaluate_all("rows => rows.map(row => row.dataset.id)")
        whole = downloaded_ids(page) if members else []
        assert whole[: len(members)] == members
        assert lit_ids(page) == (set(whole) if len(whole) <= 200 else set())
        expected, ranked = expected_ids(self.index, scene, state)
        if not ranked:
            assert sorted(whole) == sorted(expected)
        elif not page.locator(".update").count():
            assert rows == whole == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_everything_agrees_after_each_of_many_random_steps(browser, serving, crowd, seed):
    scene, taken = crowd.map().to_dict(), []
    with serving(crowd) as address, admitted_page(browser, address, viewport={"width": 800, "height": 600}) as page:
        page.goto("/")
        wait_for_map(page, CROWD)
        walk = Walk(page, crowd, random.Random(seed))
        steps = [name for name in dir(walk) if name.startswith("step_")]

        while len(taken) < STEPS:
            step = walk.choose.choice(steps)
            if getattr(walk, step)():
                taken.append(step)
                print(step, page.evaluate("location.search")[:200])  # shown if the test fails
                walk.check(scene)
