import pytest

from explorer.drafts.manuscript import read_draft
from explorer.errors import UnreadableFile

PAPER = """---
title: "Bees: a count"
abstract: |
  We count *bees* [@first].
bibliography: [refs.bib, more.json]
nocite: "@listed"
---
# Introduction {#sec-intro}

Hives are busy [see @smith:2020, p. 3; -@jones]. @{odd key} and @lee. agree, as @fig-hive shows.
<!-- secret [@commented] -->

```python
@decorator
def code(): ...
```

Wasps
-----

Write to someone@example.org about [raids](https://arxiv.org/abs/2401.00001) and `@inline` code.

## References

1. F. Author. Wasps at large. 2020.
"""


def test_front_matter_sections_and_citations_are_read(tmp_path):
    (tmp_path / "draft.md").write_text(PAPER)

    draft = read_draft(tmp_path / "draft.md")

    assert (draft.title, draft.abstract) == ("Bees: a count", "We count bees.")
    assert draft.keys == {"first", "listed", "smith:2020", "jones", "odd key", "lee"}
    assert draft.bibliographies == (tmp_path / "refs.bib", tmp_path / "more.json")
    assert [passage.section for passage in draft.passages] == ["Abstract", "Introduction", "Wasps"]
    assert draft.passages[1].text.startswith("Hives are busy. ")
    assert not any(word in str(draft.passages) for word in ("secret", "decorator", "Author"))
    assert (draft.references, draft.links) == (
        "F. Author. Wasps at large. 2020.",
        ("https://arxiv.org/abs/2401.00001",),
    )


@pytest.mark.parametrize(
    "text",
    [
        '<div align="center">\nWe count *bees*.\n</div>',
        "::: {.callout-note}\nWe count bees.\n:::",
        "![We count bees.](hive.png){#fig-hive width=50%}",
        "We count[^1] bees @fig-hive.",
        "**Abstract**\n\nWe count bees.",
        "| `<!--` |\n|---|\n\nWe count bees. <!-- not\n\nwasps -->",
    ],
)
def test_prose_is_kept_and_its_wrapping_is_not(tmp_path, text):
    (tmp_path / "draft.md").write_text(text)

    assert [passage.text for passage in read_draft(tmp_path / "draft.md").passages] == ["We count bees."]


def test_a_lone_top_heading_is_the_title():
    draft = read_draft("# Counting bees\n\nThey are many.\n\n## Method\n\nWe looked closely.")

    assert (draft.title, draft.keys) == ("Counting bees", None)
    assert [passage.section for passage in draft.passages] == ["", "Method"]


def test_hard_spaces_are_spaces():
    assert read_draft(PAPER.replace(" ", "\xa0")) == read_draft(PAPER)


def test_broken_front_matter_is_named():
    with pytest.raises(UnreadableFile, match="front matter"):
        read_draft("---\ntitle: Bees: a count\n---\nSome words.")
