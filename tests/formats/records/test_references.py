import pytest

from explorer.formats.records.fields import to_paper

DOIS = ("10.1234/a_1", "10.1234/0022(83)9")


@pytest.mark.parametrize(
    "references",
    [
        list(DOIS),
        str(list(DOIS)),
        *(separator.join(DOIS) for separator in ("; ", ", ", ",", " ", "\n", "|")),
        "Li W, 2020, REEFS, V1, P2, DOI 10.1234/A_1; Anon, 1999; Ng A, DOI [10.1234/0022(83)9, DOI 10.1234/x]",
        "[Li]|[ur.1]|Reefs|2020|1||2|10.1234/a_1|pub.1|3;[Ng]|[]|Bees|1983|||4|10.1234/0022(83)9|pub.2|0",
        "Li, W. Reefs (doi:10.1234/a_1). Ng, A. Bees. https://doi.org/10.1234/0022(83)9.",
        [{"DOI": DOIS[0]}, {"author": "Anon"}, {"unstructured": f"Ng, A. Bees. {DOIS[1]}"}],
    ],
    ids=range(12),
)
def test_references_are_found_in_a_list_of_ids_or_of_citations(references):
    assert to_paper({"references": references}).references == DOIS


def test_any_id_can_be_a_reference():
    given = ["li2020", "my paper", "0704.0010", "pmid:12", "https://openalex.org/W12", 7, "Li, W. No id here."]

    assert to_paper({"references": given}).references == ("li2020", "my paper", "0704.0010", "pmid:12", "W12", "7")


@pytest.mark.parametrize(
    "content",
    [
        f"title,Cited References,Times cited\nA,{'; '.join(DOIS)},0",
        f"PT J\nTI A\nCR Li W, 2020, DOI {DOIS[0]}\n   Ng A, 1983, DOI {DOIS[1]}\nTC 0\nER",
        "@misc{a, title={A}, Times-Cited={0}, Cited-References={Li, DOI 10.1234/a\\_1.\n Ng, DOI 10.1234/0022(83)9.}}",
        f"TY  - JOUR\nTI  - A\nN1  - Cited By :0\nN1  - References: Li, W., {DOIS[0]};\nNg, A., {DOIS[1]}\nER  - ",
        '{"title": ["A"], "container-title": [], "is-referenced-by-count": 0, "reference": '
        f'[{{"DOI": "{DOIS[0]}"}}, {{"DOI": "{DOIS[1]}"}}]}}',
    ],
    ids=["table", "Web of Science", "BibTeX", "Scopus", "Crossref"],
)
def test_every_format_that_has_them_gives_references_and_a_count(read, content):
    [paper] = read(content)

    assert (paper.references, paper.citation_count) == (DOIS, 0)


def test_a_dict_brings_the_users_fields_and_no_copy_of_them_stays():
    given = {"note": "Read *twice*.\nAsk Ada.", "collections": ["a, b", "c"], "citation_count": 3}

    paper = to_paper({"title": "A"} | given)

    assert (paper.note, paper.collections, paper.citation_count) == (given["note"], ("a, b", "c"), 3)
    assert paper.extra == {}


@pytest.mark.parametrize(
    "content",
    [
        "@misc{a, title={A}, note={Seen at Leith}}",
        "TY  - JOUR\nTI  - A\nN1  - Seen at Leith\nER  - ",
        '[{"title": "A", "type": "book", "author": [{"family": "Li"}], "note": "Seen at Leith"}]',
        "<xml><record><title>A</title><notes>Seen at Leith</notes></record></xml>",
    ],
    ids=["BibTeX", "RIS", "CSL", "EndNote"],
)
def test_a_reference_managers_note_is_kept_apart_from_the_users(read, content):
    [paper] = read(content)

    assert (paper.note, paper.extra["note"]) == ("", "Seen at Leith")
