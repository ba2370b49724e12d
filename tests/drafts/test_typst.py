import pytest

from explorer.drafts.bibliography import named_entries
from explorer.drafts.manuscript import read_draft
from explorer.errors import UnreadableFile
from explorer.notices import collecting

TEMPLATE = """
#let paper(title: [Your title], authors: ("You",), abstract: [], sources: none, body) = {
  set document(title: title)
  align(center, text(17pt, title))
  body
  bibliography(sources)
}
"""
PAPER = """
#import "template.typ": paper
#let method = [BeeNet]
#show: paper.with(
  title: [Counting bees with #method],
  authors: ((name: "Ana Ruiz", email: "ana@example.org"),),
  abstract: [We count _honey_ bees @smith.],
  sources: "refs.bib",
)
#set heading(numbering: "1.")

= Introduction <intro>
// A remark @commented
Bees dance @ruiz2019[p. 7] on the *comb* /* and /* nested */ more @hidden */ for \\$5 (see @intro), as #method
shows #cite(<li:2020>, form: "prose") #cite(label("doi/10")).#footnote[Wasps do not @wasps.]

#figure(table(columns: 2, [North], [South]),
  caption: [Hives that we watched through the summer and well into the autumn.]) <hives>

```python
@decorator
```
$ x = "a @ b" $

#heading(level: 2)[Power]
#if true [Our recorder runs on a battery] else [] and it's "charged" by the sun,
see https://arxiv.org/abs/2401.00001 too.
"""


def passages(draft):
    return [(each.section, each.text) for each in draft.passages]


def test_prose_citations_and_a_templates_arguments(tmp_path):
    (tmp_path / "template.typ").write_text(TEMPLATE)
    (tmp_path / "paper.typ").write_text(PAPER)

    draft = read_draft(tmp_path / "paper.typ")

    assert (draft.title, draft.abstract) == ("Counting bees with BeeNet", "We count honey bees.")
    assert passages(draft)[1:] == [
        ("Introduction", "Bees dance on the comb for $5 (see), as BeeNet shows. Wasps do not."),
        ("Introduction", "Hives that we watched through the summer and well into the autumn."),
        ("Power", 'Our recorder runs on a battery and it\'s "charged" by the sun, see too.'),
    ]
    assert draft.keys == {"smith", "ruiz2019", "li:2020", "doi/10", "wasps"}
    assert draft.bibliographies == (tmp_path / "refs.bib",)
    assert draft.links == ("https://arxiv.org/abs/2401.00001",)


def test_includes_start_from_their_own_file_or_from_the_root_and_cannot_loop():
    files = {
        "main.typ": b'#include "parts/one.typ"\n#include "gone.typ"\n#bibliography(("a.bib", "/b.bib"), full: true)',
        "parts/one.typ": b'= One\nBees dance.\n#{ include "two.typ" }',
        "parts/two.typ": b'= Two\nWasps sting.\n#include "/main.typ"',
    }

    with collecting() as notices:
        draft = read_draft(files)

    assert passages(draft) == [("One", "Bees dance."), ("Two", "Wasps sting.")]
    assert ([file.name for file in draft.bibliographies], draft.keys) == (["a.bib", "b.bib"], None)
    assert [each.facts for each in notices if each.kind == "draft_files_missing"] == [{"files": ["gone.typ"]}]


def test_a_hayagriva_bibliography():
    works = """
ruiz:
  type: article
  title: Decoding the waggle dance
  author: ["Ruiz, Ana", {name: Li, given-name: Wei}]
  serial-number: {doi: 10.1000/dance}
hive:
  title: {value: Cameras in the hive}
  author: Berg, Tom
  serial-number: {arxiv: "2401.00001"}
"""
    draft = read_draft({"main.typ": b'Bees dance @ruiz.\n#bibliography("works.yml")', "works.yml": works.encode()})

    assert [
        (each.id, each.title, each.authors, each.doi or each.arxiv_id)
        for entries in named_entries(draft).values()
        for each in entries
    ] == [
        ("ruiz", "Decoding the waggle dance", ("Ana Ruiz", "Wei Li"), "10.1000/dance"),
        ("hive", "Cameras in the hive", ("Tom Berg",), "2401.00001"),
    ]


@pytest.mark.parametrize("text", ["= Dances\nBees dance @ruiz.", "#set page(width: 9cm)\n= Dances\nBees dance @ruiz."])
def test_pasted_typst_is_recognised(text):
    draft = read_draft(text)

    assert (passages(draft), draft.keys) == ([("Dances", "Bees dance.")], {"ruiz"})


def test_a_line_of_a_pasted_latex_formula_is_no_typst_heading():
    assert read_draft("Bees dance \\cite{ruiz}, so that\n\n= E + h").keys == {"ruiz"}


def test_variables_that_double_stay_bounded():
    draft = read_draft("= Bees\nBees dance.\n#let a = [hum hum]\n" + "#let a = [#a #a]\n" * 100)

    assert passages(draft) == [("Bees", "Bees dance.")]


def test_endless_nesting_is_explained():
    with pytest.raises(UnreadableFile, match="nested too deeply"):
        read_draft("= Bees\n" + "#emph[" * 5000)


@pytest.mark.parametrize("opening", ["$x", "#f(", "/* so", "`raw", '#f("a'])
def test_what_is_left_open_is_named_since_it_hides_the_rest(opening):
    with collecting() as notices:
        read_draft({"main.typ": f"= Bees\nBees dance.\n{opening}\nWasps sting.".encode()})

    assert [(each.kind, each.facts["line"]) for each in notices] == [("draft_cut_short", 3)]
