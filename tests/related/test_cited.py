import pytest

from benchmarks.data import SHARED
from explorer import Paper, PaperIndex

FAULTS = SHARED / "faults"
DRAFTS = ["quarto/paper.qmd", "typst/paper.typ", "word-draft-typed-references.docx", "overleaf-project.zip"]


def ids(hits):
    return [hit.paper.id for hit in hits]


@pytest.fixture(scope="module")
def coast(tmp_path_factory):
    if not FAULTS.is_dir():
        pytest.skip("needs the drafts in ../shared/faults")
    with PaperIndex.open(tmp_path_factory.mktemp("cited") / "coast", create=True) as index:
        index.add(FAULTS / "draft-library.jsonl")
        yield index


@pytest.mark.parametrize("name", DRAFTS)
def test_every_kind_of_draft_gives_its_citations_and_its_last_section(coast, name):
    found = ids(coast.related(FAULTS / name))

    assert not {"seagrass", "oysters"} & set(found)
    assert "insurance" in found[:3]


@pytest.mark.parametrize(("citation", "suggested"), [("", {"ants"}), (r"\cite{dance}", {"ants", "queen"})])
def test_all_of_a_given_bibliography_is_cited_by_a_draft_without_citation_commands(index, citation, suggested):
    titles = {"dance": "Decoding the waggle dance", "queen": "Queen pheromones in bees", "ants": "Trails of ants"}
    papers = [Paper(id=key, title=title) for key, title in titles.items()]
    index.add(papers)

    hits = index.related(rf"\section{{Bees}} Honey bees dance and smell each other {citation}.", cited=papers[:2])

    assert set(ids(hits)) == suggested
