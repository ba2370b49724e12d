"""A draft in the page: the list is always that of the files that it shows."""

import zipfile

from tests.maps.browsing import listed_ids
from tests.web.using import downloaded, downloaded_ids, drop, expect, settled, visit


def opening(paper):
    return ". ".join(paper.abstract.split(". ")[:2])


def entry(paper):
    return f"@article{{known, title={{{paper.title}}}, author={{{' and '.join(paper.authors)}}}, year=2025}}"


def test_a_draft_that_is_pasted_and_a_bibliography_that_is_dropped_show_what_is_not_cited(plain, library, tmp_path):
    cited, other = library.get("icml2025-08"), library.get("icml2025-02")
    (tmp_path / "refs.bib").write_text(entry(cited), encoding="utf-8")
    plain.goto("/?tab=draft")

    draft = f"\\section{{One}}\n{opening(cited)} \\cite{{known}}.\n\n\\section{{Two}}\n{opening(other)}."
    plain.get_by_label("paste your draft").fill(draft)
    plain.get_by_role("button", name="Find what it does not cite").click()
    expect(plain.get_by_role("link", name=other.title)).to_be_visible()
    drop(plain, tmp_path / "refs.bib")

    expect(plain.locator("main")).to_contain_text("Matched 1 of 1")
    expect(plain.get_by_role("link", name=cited.title)).to_have_count(0)
    expect(plain.locator(f'.row[data-id="{other.id}"] .because')).to_contain_text("Two: “")
    assert plain.url.endswith("/?tab=draft")
    assert other.url in downloaded(plain, "BibTeX")


def test_a_revised_or_another_draft_replaces_the_last(plain, library, tmp_path):
    first, second = library.get("icml2025-08"), library.get("iclr2025-15")
    document = (
        "\\documentclass{{article}}\\begin{{document}}\\section{{One}}\n{}\\bibliography{{refs}}\\end{{document}}"
    )
    (tmp_path / "main.tex").write_text(document.format(opening(first)), encoding="utf-8")
    with zipfile.ZipFile(tmp_path / "revised.zip", "w") as revised:
        revised.writestr("paper.tex", document.format(f"{opening(first)} \\cite{{known}}."))
        revised.writestr("refs.bib", entry(first))
    (tmp_path / "other.md").write_text(f"# Another\n\n{opening(second)}.", encoding="utf-8")
    visit(plain, "/")

    def listed_after(name):
        drop(plain, tmp_path / name)
        expect(plain.locator(".draft .chip")).to_have_text([name])
        settled(plain)
        assert downloaded_ids(plain) == listed_ids(plain)
        return listed_ids(plain)

    assert first.id in listed_after("main.tex")[:3]
    assert first.id not in listed_after("revised.zip")
    expect(plain.locator("main")).to_contain_text("paper.tex")
    assert second.id in listed_after("other.md")[:3]
