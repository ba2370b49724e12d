"""Queries and papers in other languages, among the sample papers. The texts are model-written."""

import shutil

import numpy as np
import pytest

from explorer import Paper, PaperIndex
from explorer.search.language_gap import with_estimates

PAPERS = [
    Paper(
        "zh-unlearning",
        "大语言模型的机器遗忘",
        "机器遗忘旨在从训练好的模型中删除特定数据的影响。本文提出一种方法，使语言模型忘记敏感知识，而无需训练。",
    ),
    Paper(
        "zh-proteins",
        "基于深度学习的蛋白质结构预测",
        "蛋白质结构预测旨在从氨基酸序列得到三维结构。本文提出一种方法，使模型准确预测蛋白质折叠，而无需实验。",
    ),
    Paper(
        "zh-traffic",
        "城市交通流量预测",
        "交通流量预测旨在从道路传感器数据中估计拥堵。本文提出一种方法，使模型掌握城市车流的规律，而无需重新训练。",
    ),
    Paper(
        "de-glaciers",
        "Der Rückgang der Alpengletscher",
        "Wir messen, wie schnell das Eis der Gletscher in den Alpen schmilzt, und führen dies auf heiße Sommer zurück.",
    ),
    Paper("en-proteins", "Predicting protein folds", "We predict a protein's structure from its amino acid sequence."),
]


@pytest.fixture(scope="module")
def mixed(seeds_folder, tmp_path_factory):
    with PaperIndex.open(shutil.copytree(seeds_folder, tmp_path_factory.mktemp("mixed") / "mixed")) as index:
        index.add(PAPERS)
        yield index


@pytest.fixture
def offline(monkeypatch, tmp_path, closed_port):
    """For a new process: the index's model is prepared, and no other can be had."""
    from explorer.embedding.model import cache_folder, prepare, resolve_model

    home = prepare(resolve_model()).folder.parent
    shutil.copytree(home, tmp_path / "cache" / home.relative_to(cache_folder()))
    monkeypatch.setenv("PAPER_EXPLORER_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{closed_port}")


def ids(hits):
    return [hit.paper.id for hit in hits]


def kinds(hits):
    return [each.kind for each in hits.notices]


def is_on(word, hits):
    return bool(hits) and all(word in hit.paper.text.lower() for hit in hits)


@pytest.mark.parametrize(
    "text", ["差分隐私", "дифференциальная приватность", "privacidad diferencial", "差分プライバシー"]
)
def test_a_query_in_another_language_finds_english_papers_and_says_so(seeds, text):
    hits = seeds.search(text, 1)

    assert is_on("differentially private", hits)
    assert kinds(hits) == ["other_language"]


def test_english_terms_in_such_a_query_match_as_words(seeds):
    assert "RLHF" in seeds.search("关于 RLHF 的研究", 1)[0].why.terms


def test_another_subject_is_still_said_to_be_far(seeds):
    assert seeds.search("извержение вулкана").nothing_close


def test_about_and_related_are_translated_too(seeds):
    draft = "我们研究两个概率分布之间的最优传输问题，并提出一种计算传输代价的快速算法。"

    assert is_on("transport", seeds.related(draft, 1))
    assert "other_language" in kinds(seeds.similar("icml2025-10", about="最优传输"))


def test_several_indexes_are_searched_at_once(seeds, index):
    index.add(PAPERS[-1:])

    with PaperIndex.open(["seeds", "mine"]) as both:
        assert ids(both.search("Faltung von Proteinen", 1)) == ["en-proteins"]


def test_a_query_writes_nothing_to_the_index_and_a_later_one_loads_no_torch(seeds, cli):
    seeds.search("最优传输")
    before = sorted(seeds.path.rglob("*"))

    done = cli("search", "aprendizaje por refuerzo", python=["-X", "importtime"])

    assert "Read as another language" in done.stderr
    assert not any(f" {name}\n" in done.stderr for name in ("torch", "huggingface_hub", "wordfreq"))
    assert sorted(seeds.path.rglob("*")) == before


def test_without_the_model_the_search_goes_on_and_says_why_it_is_poor(seeds, offline, cli):
    assert "download" not in cli("search", "Schmidhuber's RLHF grokking").stderr

    done = cli("search", "最优传输")

    assert "228 MB" in done.stderr
    assert "knows only English" in " ".join(done.stderr.split())
    assert done.stdout


def test_a_paper_in_another_language_is_like_english_ones_on_its_subject(mixed):
    assert is_on("unlearn", mixed.similar("zh-unlearning", 1))
    assert ids(mixed.similar("zh-proteins", 1)) == ["en-proteins"]
    assert ids(mixed.similar("en-proteins", 1)) == ["zh-proteins"]


@pytest.mark.parametrize(
    ("text", "paper"),
    [
        ("road traffic congestion", "zh-traffic"),
        ("城市交通", "zh-traffic"),
        ("melting glaciers", "de-glaciers"),
        ("冰川融化", "de-glaciers"),
    ],
)
def test_it_is_found_from_any_language(mixed, text, paper):
    assert ids(mixed.search(text, 1)) == [paper]


def test_a_search_by_words_keeps_to_the_papers_that_have_them(mixed):
    assert ids(mixed.search("蛋白", mode="keyword")) == ["zh-proteins"]
    assert "zh-proteins" not in ids(mixed.search("protein", mode="keyword"))


def test_papers_added_without_the_model_are_placed_by_the_next_add(seeds, mixed, offline, cli, tmp_path, monkeypatch):
    (tmp_path / "one.csv").write_text(f"id,title,abstract\nzh,{PAPERS[0].title},{PAPERS[0].abstract}\n", "utf-8")
    assert "knows only English" in " ".join(cli("add", "one.csv", "-i", "seeds").stderr.split())
    monkeypatch.undo()
    assert "untranslated" in kinds(seeds.similar("zh"))

    seeds.add([])
    placed = seeds.vectors()
    seeds.add([])

    assert is_on("unlearn", seeds.similar("zh", 1))
    assert "untranslated" not in kinds(seeds.similar("zh"))
    assert np.array_equal(seeds.vectors(), placed)


def test_a_multilingual_index_needs_no_translation(index):
    index.add(PAPERS, model="multilingual")

    hits = index.search("таяние ледников", 1)

    assert (ids(hits), kinds(hits)) == (["de-glaciers"], [])


def test_a_paper_that_can_share_no_words_gets_the_keyword_score_of_its_place_by_meaning():
    cosines = np.array([0.9, 0.8, 0.7, 0.6, 0.1], np.float32)
    keyword = np.array([0, 2, 0, 3, 0], np.float32)

    assert with_estimates(keyword, cosines, keyword == 0).tolist() == [3, 2, 2, 3, 0]
