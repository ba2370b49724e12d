import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.languages import lexicon
from explorer.languages.detection import language_of_paper, language_of_query


def nowhere(word):
    return False


@pytest.mark.parametrize(
    "text",
    [
        "机器遗忘",
        "LoRA 微调",
        "машинное обучение",
        "μηχανική μάθηση",
        "단백질 설계",
        "การเรียนรู้ของเครื่อง",
        "تعلم الآلة",
        "aprendizaje federado",
        "prediccion de series temporales",
        "Zeitreihenvorhersage",
        "Maschinelles Lernen",
        "détection d'anomalies",
        "ataques jailbreak contra LLM",
        "uchafuzi wa hewa mijini",
    ],
)
def test_a_short_query_in_another_language_is_recognised(text):
    assert language_of_query(text, nowhere)


@pytest.mark.parametrize(
    "text",
    [
        "RLHF",
        "ε-greedy policies",
        "αβ T cells and NF-κB",
        "Schrödinger bridges",
        "Jürgen Schmidhuber",
        "Ornstein-Uhlenbeck",
        "Staphylococcus aureus",
        "rewrad hakcing",
        "grokking in mamba",
        "attention is all you need 论文",
        "123 ?!",
    ],
)
def test_jargon_names_symbols_and_typos_are_english(text):
    assert language_of_query(text, nowhere) is None


def test_words_that_the_index_s_english_papers_use_are_english():
    assert language_of_query("torsades de pointes", nowhere)
    assert language_of_query("torsades de pointes", lambda word: True) is None


def test_a_paper_is_in_the_language_of_most_of_its_opening():
    title = "Zur Elektrodynamik bewegter Körper"
    abstract = "We show that the laws of optics hold in all frames, and derive the transformation of the fields."

    assert language_of_paper(title) == language_of_paper("Über die Entstehung der Arten durch Zuchtwahl") == "de"
    assert language_of_paper(f"{title}. {abstract}") is None
    assert language_of_paper("De novo assembly of Arabidopsis thaliana genomes") is None


def test_made_up_words_and_debris_are_no_language_for_a_paper():
    assert language_of_paper("Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor") is None
    assert language_of_paper("bakoru timela sonuvi parode kelumi vasito nurabe golime tesaku rivano") is None


@settings(max_examples=100)
@given(st.text(st.characters(), max_size=60))
def test_any_text_has_an_answer_and_white_space_does_not_change_it(text):
    assert bool(language_of_query(text, nowhere)) == bool(language_of_query(f"{text}\n", nowhere))


def test_a_damaged_word_list_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("PAPER_EXPLORER_CACHE", str(tmp_path))
    made = lexicon._entries.__wrapped__(lexicon.ENGLISH)
    (file,) = tmp_path.iterdir()
    file.write_bytes(file.read_bytes()[:1000])

    assert np.array_equal(lexicon._entries.__wrapped__(lexicon.ENGLISH), made)
    assert np.array_equal(np.load(file), made)
