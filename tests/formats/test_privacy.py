"""Nothing private gets into a citation, whichever file it came from."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import Paper, read_papers, write_papers
from explorer.formats.records.upgrade import upgraded
from explorer.notices import collecting

SECRET = "zq7secret"
VALUES = st.sampled_from(
    [
        *(SECRET, f"Accepted by {SECRET}", f"see p. 3, says {SECRET}", f"Li, {SECRET} and Ada"),
        *(f"/home/{SECRET}/a.pdf", f"C:\\Users\\{SECRET}\\a.pdf", f"file:///Users/{SECRET}/a.pdf"),
    ]
)
PATHS = st.sampled_from([f"/home/{SECRET}/a.pdf", f"file:///C:/{SECRET}/a.pdf", f"~/{SECRET}.pdf", f"D:/{SECRET}"])
UNHEARD_OF = st.from_regex(r"x[a-z]{3,8}", fullmatch=True)


def named(names, others=UNHEARD_OF):
    return st.dictionaries(st.sampled_from(names.split(",")) | others, VALUES, min_size=1, max_size=5)


def bibtex(kind, private, path):
    fields = {"title": "Reefs", "author": "Li, Wei", "journal": "Coast", "url": path, "howpublished": path} | private
    return f"@{kind}{{k, " + ", ".join(f"{name} = {{{value}}}" for name, value in fields.items()) + "}"


def ris(kind, private, path):
    tags = {"TY": kind, "TI": "Reefs", "AU": "Li, Wei", "UR": path, "ID": path} | private | {"ER": ""}
    return "".join(f"{tag}  - {value}\n" for tag, value in tags.items())


def table(kind, private, path):
    row, out = {"Title": "Reefs", "Authors": "Wei Li", "Item Type": kind, "URL": path} | private, io.StringIO()
    csv.writer(out).writerows([row.keys(), row.values()])
    return out.getvalue()


def csl(kind, private, path):
    item = {"id": path, "type": kind, "title": "Reefs", "author": [{"family": "Li"}], "URL": path, "medium": path}
    return json.dumps([item | private])


def endnote(private, path):
    tags = {"%0": "Book", "%T": "Reefs", "%A": "Li, Wei", "%U": path} | private
    return "".join(f"{tag} {value}\n" for tag, value in tags.items())


FILES = st.one_of(
    st.builds(
        bibtex,
        st.sampled_from(["article", "book", "misc", "phdthesis"]),
        named("annote,annotation,comment,note,groups,file,owner,keywords,mendeley-tags,review,pdf,local-url,library"),
        PATHS,
    ),
    st.builds(
        ris,
        st.sampled_from(["JOUR", "BOOK", "CHAP", "GEN"]),
        named("RN,N1,L1,L2,L4,KW,LB,C1,C4,U1,U5,AV,CN,M2,M3,DB", st.from_regex(r"X[A-Z]", fullmatch=True)),
        PATHS,
    ),
    st.builds(
        table,
        st.sampled_from(["journalArticle", "book", ""]),
        named("Note,Notes,My notes,Collections,Manual Tags,File Attachments,Extra,Status,Location,Chapter,Type,Rating"),
        PATHS,
    ),
    st.builds(
        csl,
        st.sampled_from(["article-journal", "book", "thesis"]),
        named("note,annote,keyword,call-number,archive_location,status,custom,collections"),
        PATHS,
    ),
    st.builds(endnote, named("%Z,%<,%>,%K,%1,%L,%W", st.nothing()), PATHS),
)


def written(papers, format, **options):
    out = io.StringIO()
    write_papers(papers, out, format, **options)
    return out.getvalue()


@settings(max_examples=150)
@given(file=FILES)
def test_no_private_value_in_a_file_appears_in_a_citation_and_none_is_lost_to_a_private_export(file):
    [paper] = read_papers(io.BytesIO(file.encode()))

    for format in ("bibtex", "ris"):
        assert "Reefs" in written([paper], format)
        assert SECRET not in written([paper], format, details=[{"query": SECRET, "index": SECRET, "note": SECRET}])
        assert list(read_papers(io.BytesIO(written([paper], format, private=True).encode()))) == [paper]
    for format in ("json", "csv", "markdown"):
        assert SECRET not in written([paper], format, private=False)


@given(extra=named("note,Note,annote,comment,groups,file,RN,L1,N1,Extra,status"), note=VALUES, collection=VALUES)
def test_nor_does_one_in_a_paper_that_an_older_index_holds(extra, note, collection):
    paper = upgraded(
        Paper(title="Reefs", note=note, collections=(collection,), mark="disliked", extra=extra | {"volume": "3"})
    )

    for text in (written([paper], "bibtex"), written([paper], "ris")):
        assert "3" in text
        assert SECRET not in text
        assert "disliked" not in text


@pytest.mark.parametrize(
    ("name", "private", "kind"),
    [
        ("a.bib", None, "notes_left_out"),
        ("a.ris", True, "notes_included"),
        ("a.csv", None, "notes_included"),
        ("a.md", None, "notes_included"),
        ("a.jsonl", False, "notes_left_out"),
        ("a.parquet", False, "notes_left_out"),
    ],
)
def test_an_export_says_whether_it_holds_notes(seeds, tmp_path, name, private, kind):
    with collecting() as before:
        seeds.export(tmp_path / name, private=private)
    seeds.edit("icml2025-01", note=SECRET)

    with collecting() as notices:
        seeds.export(tmp_path / name, private=private)

    text = str(list(read_papers(tmp_path / name))) if name == "a.parquet" else (tmp_path / name).read_text("utf-8")
    assert before == []
    assert [(notice.kind, notice.facts["count"]) for notice in notices] == [(kind, 1)]
    assert (SECRET in text) == (kind == "notes_included")


def test_an_erased_note_is_in_no_export(index, tmp_path):
    index.add({"id": "a", "title": "Reefs", "Note": SECRET})

    index.edit("a", note="")

    for name in ("a.json", "a.csv", "a.bib", "a.ris"):
        index.export(tmp_path / name, private=True)
        assert SECRET not in (tmp_path / name).read_text("utf-8")


@pytest.mark.parametrize("doi", ["10.1234/a", ""])
def test_a_link_through_a_librarys_proxy_is_cited_only_where_there_is_no_doi(doi):
    paper = Paper(title="Reefs", doi=doi, url="https://www-example-org.ezproxy.example.edu/reefs")

    assert ("ezproxy" in written([paper], "bibtex")) == (not doi)
