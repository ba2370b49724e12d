import json
import re
import shutil
from dataclasses import replace

import pytest

from explorer import Paper, PaperIndex
from explorer.errors import UnreadableFile


def paper(key, year, title, abstract, **more):
    return Paper(id=key, title=title, abstract=abstract, authors=("First Author",), year=year, venue="Bees", **more)


PAPERS = [
    paper("dance", 2019, "Decoding the waggle dance", "Honey bees tell nestmates where flowers are by a waggle dance."),
    paper(
        "forage", 2021, "How honey bees choose flowers", "Foraging bees weigh nectar against distance.", doi="10.1/a"
    ),
    paper("hive", 2024, "Cameras in the hive", "We film honey bees and track each dance.", arxiv_id="2401.00001"),
    paper("queen", 2020, "Queen pheromones in bee colonies", "The queen's scent governs the worker bees of a hive."),
    paper("mites", 2022, "Varroa mites and colony collapse", "Mites weaken honey bee colonies over the winter."),
    paper(
        "solar", 2023, "Solar panels for remote sensors", "A photovoltaic cell charges the battery of a field sensor."
    ),
    paper("verbs", 2018, "Irregular verbs in Old Norse", "Strong verbs change their vowel in the past tense."),
]
BEES = "Honey bees dance in the hive to tell other foragers where the flowers with the most nectar are. " * 5
POWER = "Our field recorder runs on a battery, which a small photovoltaic panel charges by day."
BIB = """
@article{Dance19, title={Decoding the Waggle Dance}, author={Author, F.}, year={2019}}
@article{preprint, title={How Honey Bees Choose Flowers}, author={Author, F.}, year={2015}, doi={10.1101/b}}
@article{shelved, title={Cameras in the hive}}
@book{queen, title={A book that no index has}, author={Writer, Second}}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    with PaperIndex.open(tmp_path_factory.mktemp("related") / "bees", create=True) as index:
        index.add(PAPERS)
        return index.path


@pytest.fixture
def bees(folder, home):
    with PaperIndex.open(shutil.copytree(folder, home / "default")) as index:
        yield index


@pytest.fixture
def draft(tmp_path):
    (tmp_path / "refs.bib").write_text(BIB)
    (tmp_path / "main.tex").write_text(
        rf"\section{{Introduction}} {BEES} \cite{{dance19,preprint,queen,typo}} % \cite{{shelved}}"
        f"\n\\section{{Power}} It sits outdoors. {POWER} \\bibliography{{refs}}"
    )
    return tmp_path / "main.tex"


def ids(hits):
    return [hit.paper.id for hit in hits]


def test_cited_papers_are_left_out_in_any_version_and_counted(bees, draft, caplog):
    assert set(ids(bees.related(draft))) == {"hive", "queen", "mites", "solar", "verbs"}
    assert "Matched 2 of 3 cited references" in caplog.text
    assert "not in the bibliography (1): 'typo'" in caplog.text


def test_a_paper_that_is_only_in_the_bibliography_is_flagged(bees, draft):
    flagged = [hit for hit in bees.related(draft) if hit.uncited_key]

    assert [(hit.paper.id, hit.uncited_key) for hit in flagged] == [("hive", "shelved")]
    assert "never cited" in flagged[0].note


@pytest.mark.parametrize("mode", ["hybrid", "dense", "keyword"])
def test_each_hit_names_its_place_in_the_draft(bees, draft, mode):
    hits = bees.related(draft, mode=mode)

    places = {hit.paper.id: (hit.section, hit.draft_sentence) for hit in hits}
    assert places["solar"] == ("Power", POWER)
    assert places["hive"][0] == "Introduction"
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert hits[1].score == pytest.approx(hits[1].why.dense + hits[1].why.keyword)
    assert ids(bees.related(draft, 2, mode=mode)) == ids(hits)[:2]


def test_a_last_paragraph_is_not_drowned_by_a_long_draft_and_its_many_neighbours(bees):
    bees.add(paper(f"b{n}", 2020, f"Dancing bees of region {n}", f"{BEES[:97]} Survey {n}.") for n in range(30))
    text = "\n\n".join([*(f"Part {number}. {BEES}" for number in range(12)), POWER])

    assert "solar" in ids(bees.related(text, 10))


def test_a_paper_that_matches_the_whole_draft_is_above_one_that_matches_a_single_passage(seeds):
    scoop, aside = seeds.get("icml2025-08"), seeds.get("icml2025-10")
    parts = [" ".join(scoop.abstract.split()[start::2]) for start in (0, 1)]
    text = (
        f"# Our work\n\n## Abstract\n\n{parts[0][:300]}\n\n## Method\n\n{parts[1]}\n\n## Also\n\n{aside.abstract[:250]}"
    )

    found = ids(seeds.related(text))

    assert found[0] == scoop.id
    assert aside.id in found


def test_a_caption_that_shares_one_rare_word_does_not_lead_the_list(seeds):
    paper = seeds.get("icml2025-08")
    seeds.add([Paper(id="rare", title="Irregular verbs", abstract="Strong verbs change their vowel, says Gemma.")])

    hits = seeds.related(f"## Introduction\n\n{paper.abstract}\n\n## More\n\nAlso on Gemma.", 5, cited=[paper])

    assert "rare" not in ids(hits)


def test_prose_cites_everything_that_it_is_given_and_a_title_is_enough(bees):
    hits = bees.related(
        BEES, cited=[Paper(id="x", title="decoding the waggle dance"), {"title": "Cameras in the Hive"}]
    )

    assert {"dance", "hive"}.isdisjoint(ids(hits))
    assert len(hits) == len(PAPERS) - 2


def test_references_with_other_ids_than_the_cite_keys_all_count(bees, draft, caplog):
    assert "hive" not in ids(bees.related(draft, cited=[Paper(id="17", title="Cameras in the hive")]))
    assert "all of it counts as cited" in caplog.text


def test_a_drafts_own_reference_list_and_links_count_but_are_no_prose(bees, caplog):
    text = (
        f"{BEES} See arXiv:2401.00001v2.\n\nReferences\n[1] F. Author. Decoding the waggle\ndance. 2019.\n[2] {POWER}"
    )

    hits = bees.related(text)

    assert {"dance", "hive"}.isdisjoint(ids(hits))
    assert not any("battery" in hit.draft_sentence for hit in hits)
    assert "Matched 2 of the references" in caplog.text


def test_a_missing_bibliography_is_never_silent(bees, draft, caplog):
    draft.with_name("refs.bib").unlink()

    assert len(bees.related(draft)) == len(PAPERS)
    assert "refs.bib" in caplog.text
    assert "No paper is left out as cited" in caplog.text


@pytest.mark.parametrize("change", ["title", "abstract"])
def test_the_drafts_earlier_version_is_set_apart(seeds, caplog, change):
    earlier = seeds.get("icml2025-08")
    words = earlier.abstract.split()
    revised = " ".join(words[: len(words) * 2 // 3]) + " We add new experiments on three more benchmarks."
    now = replace(earlier, abstract=revised, title=earlier.title if change == "abstract" else "A fresh name")

    hits = seeds.related(f"# {now.title}\n\n## Abstract\n\n{now.abstract}", 50)

    assert len(hits) == len(seeds) - 1
    assert earlier.id not in ids(hits)
    assert re.search(f"version of this draft.*{earlier.id}", caplog.text)


def test_filters_and_a_least_similarity_hold(bees, draft):
    assert set(ids(bees.related(draft, year="-2020"))) == {"queen", "verbs"}
    assert "verbs" not in ids(close := bees.related(draft, min_similarity=0.4))
    assert min(hit.similarity for hit in close) >= 0.4


def test_a_draft_from_another_field_is_told_so_and_not_called_new(seeds, caplog):
    assert not seeds.related("We study reward hacking in language models.").nothing_close
    assert seeds.related("Coral reefs bleach when the sea warms.").nothing_close
    assert caplog.text.count("may not cover its field") == 1


def test_a_draft_with_no_text_is_refused(bees):
    with pytest.raises(UnreadableFile, match="no text"):
        bees.related(" \n")


def test_bibtex_keys_do_not_clash_with_the_users(bees, draft, cli):
    keys = re.findall(r"^@\w+\{([^,]+),", cli("related", draft, "--format", "bibtex").stdout, re.MULTILINE)

    assert len(keys) == 5
    assert "queen" not in keys


def test_a_draft_can_come_from_standard_input(bees, draft, cli):
    done = cli("related", "-", "--cited", "refs.bib", "--format", "json", stdin=draft.read_text())

    hits = {hit["id"]: hit for hit in json.loads(done.stdout)}
    assert (hits["hive"]["uncited_key"], hits["solar"]["section"]) == ("shelved", "Power")
    assert "dance" not in hits
