import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.identity.identifiers import parse_identifier

SPELLINGS = {
    "arxiv:1706.03762": [
        "1706.03762",
        " arXiv:1706.03762v7 ",
        "arXiv:1706.03762v7 [cs.CL]",
        "https://arxiv.org/pdf/1706.03762v2.pdf",
        "https://arxiv-org.proxy.example.edu/abs/1706.03762",
        "https://doi.org/10.48550/arXiv.1706.03762",
    ],
    "arxiv:0704.0001": ["0704.0001", "oai:arXiv.org:0704.0001"],
    "arxiv:hep-th/9901001": ["hep-th/9901001v2", "arxiv.org/abs/hep-th/9901001"],
    "arxiv:math/0309136": ["math.GT/0309136"],
    "arxiv:q-bio/0501001": ["q-bio/0501001", "arXiv:q-bio.PE/0501001"],
    "doi:10.1234/reef(21)x": [
        "10.1234/Reef(21)X",
        "DOI: 10.1234/reef(21)x.",
        "http://dx.doi.org/10.1234%2Freef%2821%29x",
        "https://example.org/doi/full/10.1234/reef(21)x?from=mail",
    ],
    "doi:10.5555/coast.12": [
        "https://doi-org.proxy.example.edu/10.5555/coast.12",
        "http://dx.doi.org.ezproxy.lib.example.edu:2048/10.5555/coast.12",
        "https://0-doi-org.library.example.edu/10.5555/coast.12",
        "https://ezproxy.example.edu:2102/10.5555/coast.12",
        "https://proxy.example.edu/login?url=https://doi.org/10.5555/coast.12",
        "https://proxy.example.edu/login?qurl=https%3A%2F%2Fdoi.org%2F10.5555%2Fcoast.12",
        "https://link-springer-com.proxy.example.edu/article/10.5555/coast.12",
    ],
    "pmid:123456": ["https://pubmed-ncbi-nlm-nih-gov.proxy.example.edu/123456/"],
    "pmid:31234567": ["PMID: 31234567", "https://pubmed.ncbi.nlm.nih.gov/31234567/"],
    "openreview:r1e_K-x": ["https://openreview.net/forum?noteId=b&id=r1e_K-x#top", "openreview:r1e_K-x"],
}
PARTS = [part for texts in SPELLINGS.values() for text in texts for part in (text, text[:9], text[9:])]


@pytest.mark.parametrize("identifier", SPELLINGS)
def test_every_spelling_gives_one_identifier(identifier):
    assert {str(parse_identifier(text)) for text in SPELLINGS[identifier]} == {identifier}


@pytest.mark.parametrize("text", ["", "li2020", "2021.12", "1713.03762", "10.5", "see 10.1234/a here", "31234567"])
def test_other_text_is_no_identifier(text):
    assert parse_identifier(text) is None


def test_a_doubtful_number_counts_only_where_an_identifier_is_expected():
    assert str(parse_identifier("1713.03762", bare_pmid=True)) == "arxiv:1713.03762"
    assert str(parse_identifier("arXiv:1713.03762")) == "arxiv:1713.03762"
    assert str(parse_identifier("31234567", bare_pmid=True)) == "pmid:31234567"


@settings(max_examples=500)
@given(
    st.lists(st.sampled_from([*PARTS, *"./%?#<>", "%25", "%2F", "%20"]) | st.text(max_size=2), max_size=3).map("".join)
)
def test_an_identifier_in_its_own_spelling_is_itself(text):
    if identifier := parse_identifier(text):
        assert parse_identifier(str(identifier)) == identifier


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("W2741809807", "openalex:W2741809807"),
        ("https://openalex.org/w2741809807", "openalex:W2741809807"),
        ("openalex:W12", "openalex:W12"),
        ("W12", "None"),
        ("CorpusId:13756489", "s2:13756489"),
        ("https://api.semanticscholar.org/CorpusID:13756489", "s2:13756489"),
        (f"https://www.semanticscholar.org/paper/Some-Title/{'aB12' * 10}", f"s2:{'ab12' * 10}"),
    ],
)
def test_the_ids_of_openalex_and_semantic_scholar(text, expected):
    assert str(parse_identifier(text)) == expected
