from tests.maps.browsing import HOSTILE, ids_in_left_half, lasso_left_half, wait_for_map

# What anywidget's front end does: import the module from a blob, and hand it a model and an element.
MOUNT = """async (traits) => {
  const module = await import(URL.createObjectURL(new Blob([traits._esm], { type: "text/javascript" })));
  const model = { get: (name) => traits[name], set: (name, value) => (traits[name] = value) };
  model.save_changes = () => (window.sent = { lassoed: traits.lassoed });
  window.unmount = module.default.render({ model, el: document.body.appendChild(document.createElement("div")) });
}"""


def test_a_notebook_gets_the_widget_and_a_still_picture(library):
    shown = library.map()
    assert shown.selection == []

    data, _ = shown._repr_mimebundle_()

    assert data["application/vnd.jupyter.widget-view+json"]["model_id"] == shown.widget.model_id
    assert data["image/png"].startswith(b"\x89PNG")
    assert data["text/plain"] == "<PaperMap of library>"


def test_lasso_comes_back_to_python_as_papers(page, library):
    shown = library.map()
    page.set_content("<h1>The notebook</h1>")
    font = "getComputedStyle(document.querySelector('h1')).font"
    before = page.evaluate(font)
    page.evaluate(MOUNT, shown.widget.get_state())
    wait_for_map(page)
    page.locator("canvas").scroll_into_view_if_needed()

    lasso_left_half(page)
    shown.widget.set_state(page.evaluate("sent"))
    assert shown.selection == [library.get(each) for each in ids_in_left_half(library)]

    page.get_by_role("link", name="Lassoed area").click()
    shown.widget.set_state(page.evaluate("sent"))
    assert shown.selection == []

    page.get_by_role("searchbox").fill("polyps")
    assert page.locator(".row .title").text_content() == HOSTILE.title
    assert (page.url, page.evaluate(font)) == ("about:blank", before)
    page.evaluate("() => unmount()")
