import socket

import pytest

from tests.formats.library import TITLES, sample


def with_doctype(doctype, title="A title"):
    return f"<!DOCTYPE xml {doctype}><xml><record><titles><title>{title}</title></titles></record></xml>"


def test_entities_are_never_expanded(refusal):
    assert "never expanded" in refusal(with_doctype('[<!ENTITY a "ha"><!ENTITY b "&a;&a;">]', "&b;"))


def test_neither_an_entity_nor_a_dtd_is_fetched(titles, refusal, tmp_path):
    (tmp_path / "private.txt").write_text("private words")
    assert "never expanded" in refusal(with_doctype(f'[<!ENTITY a SYSTEM "{tmp_path}/private.txt">]', "&a;"))

    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a"
        assert titles(with_doctype(f'SYSTEM "{address}"')) == ["A title"]
        assert "never expanded" in refusal(with_doctype(f'[<!ENTITY % a SYSTEM "{address}"> %a;]'))
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_a_file_that_was_cut_short_keeps_its_whole_records(titles):
    *kept, reason = titles(sample("pubmed.xml")[:-200])

    assert kept == TITLES[:2]
    assert "malformed" in reason


def test_control_characters_that_endnote_writes_lose_no_record(titles):
    assert titles(sample("endnote.xml").replace("bleaching.", "bleaching.\x0b\x02&#x1F;")) == TITLES


def test_the_sections_of_an_abstract_keep_their_labels(read):
    paper, *_ = read(sample("pubmed.xml").replace("<AbstractText>Cover", '<AbstractText Label="RESULTS">Cover'))

    assert "after bleaching. RESULTS: Cover came back" in paper.abstract


def test_other_xml_is_refused_by_name(refusal):
    assert "<rss>" in refusal("<rss><item><title>A</title></item></rss>")
