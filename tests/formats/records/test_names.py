import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer import write_papers
from explorer.formats.records.fields import tidy, to_paper
from explorer.formats.records.names import author_fields, read_names


def line(paper, format, opening):
    out = io.StringIO()
    write_papers([paper], out, format)
    return next(line for line in out.getvalue().splitlines() if line.startswith(opening)).removeprefix(opening)


@pytest.mark.parametrize(
    ("written", "author", "in_ris", "in_bibtex"),
    [
        ("Paz Soldan, Ana", "Ana Paz Soldan", "Paz Soldan, Ana", ""),
        ("Ana {Paz Soldan}", "Ana Paz Soldan", "Paz Soldan, Ana", ""),
        ({"family": "Paz Soldan", "given": "Ana"}, "Ana Paz Soldan", "Paz Soldan, Ana", ""),
        ("Piet van {Eng}", "Piet van Eng", "van Eng, Piet", ""),
        ("Paz Soldan AB", "A.B. Paz Soldan", "Paz Soldan, A.B.", ""),
        ("Van den Eng, Piet", "Piet Van den Eng", "Van den Eng, Piet", ""),
        ("Piet Van den Eng", "Piet Van den Eng", "Van den Eng, Piet", ""),
        ({"family": "Arc", "given": "Jo", "non-dropping-particle": "d'"}, "Jo d'Arc", "d'Arc, Jo", ""),
        ("Kim, Seo yeon", "Seo yeon Kim", "Kim, Seo yeon", ""),
        ("Council, James A.", "James A. Council", "Council, James A.", ""),
        ("King, Jr., Martin", "Martin King Jr.", "King, Martin, Jr.", "King, Jr., Martin"),
        ("山田, 花子", "山田花子", "山田, 花子", ""),
        ({"family": "김", "given": "민수"}, "김민수", "김, 민수", ""),
        ("司马 文", "司马 文", "司马 文,", "{司马 文}"),
        ("{Reef Watch}", "Reef Watch", "Reef Watch,", "{Reef Watch}"),
        ({"literal": "Reef Watch UK"}, "Reef Watch UK", "Reef Watch UK,", "{Reef Watch UK}"),
        ("Tide Study Group", "Tide Study Group", "Tide Study Group,", "{Tide Study Group}"),
        ("Group, Tide Study", "Tide Study Group", "Tide Study Group,", "{Tide Study Group}"),
    ],
)
def test_a_name_keeps_its_structure_from_the_file_to_the_export(written, author, in_ris, in_bibtex):
    paper = to_paper({"title": "A", "authors": [written]})

    assert paper.authors == (author,)
    assert tidy(paper) == paper
    assert line(paper, "ris", "AU  - ") == in_ris
    assert line(paper, "bibtex", "  author = ") == f"{{{in_bibtex or in_ris}}}"


def test_names_that_divide_in_the_usual_way_are_stored_once():
    assert to_paper({"authors": "Okafor, Ada; van der Berg, Anna; García, José"}).citation_names == ()


def test_citation_names_do_not_outlive_a_change_of_authors():
    paper = to_paper({"authors": "Wei Li; Ana Paz Soldan", "citation_names": "Okafor, Ada; Paz Soldan, Ana"})

    assert paper.authors == ("Wei Li", "Ana Paz Soldan")
    assert paper.citation_names == ("Li, Wei", "Paz Soldan, Ana")


@pytest.mark.parametrize(
    "authors",
    [
        "Ada Okafor (Reef Lab, Lagos), Wei Li (ETH)",
        "Okafor, Ada (Reef Lab (RL); Lagos); Li, Wei (ETH)",
        "Ada Okafor [Reef Lab, Lagos] and Wei Li <wei@example.org>",
        "Ada Okafor1,2, Wei Li*",
        "Ada Okafor¹,², Wei Li<sup>3,4</sup>",
        ["Ada Okafor (Reef Lab, Lagos)", "Li, Wei (Ed.)"],
    ],
)
def test_an_affiliation_is_no_author(authors):
    assert to_paper({"authors": authors}).authors == ("Ada Okafor", "Wei Li")


@pytest.mark.parametrize(
    "content",
    [
        "@misc{a, title={A}, author={family=Eng, given=Piet, prefix=ten and {Reef Watch}}}",
        "TY  - JOUR\nTI  - A\nAU  - ten Eng, Piet\nAU  - Reef Watch,\nER  - ",
        "PMID- 1\nTI  - A\nFAU - ten Eng, Piet\nAU  - ten Eng P\nCN  - Reef Watch",
        "PT J\nAF ten Eng, Piet\nCA Reef Watch\nTI A\nER",
        "<xml><record><title>A</title><contributors><authors><author>ten Eng, Piet</author>"
        "<author>Reef Watch,</author></authors></contributors></record></xml>",
        "<PubmedBookArticle><BookDocument><Book><BookTitle>A</BookTitle><AuthorList><Author><LastName>ten Eng"
        "</LastName><ForeName>Piet</ForeName></Author><Author><CollectiveName>Reef Watch</CollectiveName></Author>"
        "</AuthorList></Book></BookDocument></PubmedBookArticle>",
    ],
    ids=["BibLaTeX", "RIS", "MEDLINE", "Web of Science", "EndNote", "PubMed book"],
)
def test_every_format_keeps_a_group_among_the_authors_whole(read, content):
    assert read(content)[0].citation_names == ("ten Eng, Piet", "{Reef Watch}")


def test_a_tables_other_rows_show_that_two_long_parts_are_one_name(read):
    papers = read('title,authors\nA,"Li, Wei; Okafor, Ada"\nB,"Paz Soldan, Ana Sofía"\n', "a.csv")

    assert papers[1].authors == ("Ana Sofía Paz Soldan",)


def test_an_organisation_with_and_in_its_name_is_one_author():
    assert to_paper({"authors": "Ministry of Health and Welfare"}).authors == ("Ministry of Health and Welfare",)


SOME_WORDS = "Ada Li W A. JA van Van Jr. Jr et al Group José O'Neill Ana-Sofía No Et"
WORDS = st.sampled_from(SOME_WORDS.split())
PART = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


@given(st.lists(PART | st.tuples(PART, PART).map(", ".join), min_size=1, max_size=2))
def test_the_shortcut_for_ordinary_names_gives_what_the_rules_give(people):
    fields = author_fields(people)

    assert read_names(fields["authors"], fields.get("citation_names", ())) == read_names(people)


@pytest.mark.parametrize(
    ("written", "in_bibtex"),
    [
        ("Quell N, Brekke IL.", "Quell, N. and Brekke, I.L."),
        ("Brekke IL.", "Brekke, I.L."),
        ("Harlow PT, Li X; Tide Study Group.", "Harlow, P.T. and Li, X. and {Tide Study Group}"),
        ("Harlow PT; TIDE-2.", "Harlow, P.T. and TIDE-2"),
        (
            "Group on Tides, Reefs, and Sand; Li X, Vance A.",
            "{Group on Tides, Reefs, and Sand} and Li, X. and Vance, A.",
        ),
        ("Lamkin DM, Garland T Jr.", "Lamkin, D.M. and Garland, Jr, T."),
        (
            "Vance AB 3rd, van den Eng HLAM, Paz Soldan A.",
            "Vance, 3rd, A.B. and van den Eng, H.L.A.M. and Paz Soldan, A.",
        ),
        ("Li X, Vance A, et al.", "Li, X. and Vance, A. and others"),
        ("Li X, Ravi, Vance A.", "Li, X. and Ravi and Vance, A."),
        ("Li X., Vance A.B.", "Li, X. and Vance, A.B."),
        ("Smith J.van Eng K.L.O'Neill X.", "Smith, J. and van Eng, K.L. and O'Neill, X."),
        ("Smith, J.Jones, K. L.", "Smith, J. and Jones, K. L."),
        ("Council JA, DA Silva E, Ó Dea C.", "Council, J.A. and DA Silva, E. and {\\'{O}} Dea, C."),
        ("Li X, Vance A; GEE (Mar, Sol y Arena).", "Li, X. and Vance, A. and {GEE (Mar, Sol y Arena)}"),
        ("Smith JA, Jones K and Li X.", "Smith, J.A. and Jones, K. and Li, X."),
        ("Jean DUPONT, Marie CURIE", "DUPONT, Jean and CURIE, Marie"),
        ("Locke, V, William L; Li, X", "Locke, V, William L and Li, X"),
        ("Lim, Wai H; Ooi, Esther; Johnson, David W.", "Lim, Wai H and Ooi, Esther and Johnson, David W."),
        ("Li X, Faria CDCM.", "Li, X. and Faria, C.D.C.M."),
        ("Orr, J M and Leath III, C A", "Orr, J M and Leath III, C A"),
        ("Van Eck, N J", "Van Eck, N J"),
    ],
)
def test_a_list_as_pubmed_prints_it_gives_each_family_name(written, in_bibtex):
    assert line(to_paper({"title": "A", "authors": written}), "bibtex", "  author = ") == f"{{{in_bibtex}}}"


@pytest.mark.parametrize(
    "written",
    [
        "Harlow, Peter and others",
        "Peter Harlow et al.",
        "Harlow, Peter, et al.",
        "Harlow, Peter; et al",
        "Peter Harlow, …",
        "Peter Harlow...",
        "Harlow, Peter u. a.",
        ["Peter Harlow", "others"],
        ["Peter Harlow and others"],
        ["Harlow, Peter", "et al.,"],
        [{"family": "Harlow", "given": "Peter"}, {"literal": "others"}],
        [{"family": "Harlow", "given": "Peter"}, {"family": "et al."}],
    ],
)
def test_a_list_that_is_cut_stays_cut(written):
    paper = to_paper({"title": "A", "authors": written})

    assert (paper.authors, paper.has_more_authors, tidy(paper)) == (("Peter Harlow",), True, paper)
    assert line(paper, "bibtex", "  author = ") == "{Harlow, Peter and others}"
