import base64
import io
import json
import shutil
import subprocess
import zipfile
import zlib
from xml.sax.saxutils import escape, quoteattr

import pytest

from explorer.drafts.manuscript import read_draft
from explorer.drafts.references import ReferenceList
from explorer.errors import UnreadableFile
from explorer.notices import collecting

TRANSITIONAL = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
STRICT = "http://purl.oclc.org/ooxml/wordprocessingml/main"
BEES = "Honey bees tell their nestmates where the best flowers are by dancing on the comb"
ITEM = {
    "id": 17,
    "type": "article-journal",
    "title": "Decoding the waggle dance",
    "DOI": "10.1000/dance",
    "author": [{"family": "Ruiz", "given": "Ana"}],
    "issued": {"date-parts": [["2019"]]},
}
CSL = json.dumps({"citationID": "x", "citationItems": [{"id": 17, "itemData": ITEM}]})
ENDNOTE = (
    "<EndNote><Cite><Author>Ruiz</Author><Year>2019</Year><RecNum>4</RecNum><record><rec-number>4</rec-number>"
    "<contributors><authors><author>Ruiz, Ana</author></authors></contributors>"
    "<titles><title>Decoding the waggle dance</title><secondary-title>Bees &amp; Wasps</secondary-title></titles>"
    "<electronic-resource-num>10.1000/dance</electronic-resource-num></record></Cite></EndNote>"
)
SOURCES = (
    '<Sources xmlns="http://schemas.openxmlformats.org/officeDocument/2006/bibliography">'
    "<Source><Tag>Rui19</Tag><Title>Decoding the waggle dance</Title><DOI>10.1000/dance</DOI><Author><Author><NameList>"
    "<Person><Last>Ruiz</Last><First>Ana</First></Person></NameList></Author></Author></Source>"
    "<Source><Tag>Li20</Tag><Title>Never cited</Title></Source></Sources>"
)
PAPERPILE = [{"title": ITEM["title"], "doi": ITEM["DOI"], "author": [{"first": "Ana", "last": "Ruiz"}]}]
CITAVI = {"Title": ITEM["title"], "Doi": ITEM["DOI"], "Authors": [{"FirstName": "Ana", "LastName": "Ruiz"}]}


def encoded(value, pack=bytes):
    return base64.b64encode(pack(json.dumps(value).encode())).decode().rstrip("=")


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def paragraph(*content, style=""):
    runs = "".join(each if each.startswith("<w:") else run(each) for each in content)
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>'


def mark(kind, data=b""):
    held = f"<w:fldData>{base64.encodebytes(data).decode()}</w:fldData>" if data else ""
    return f'<w:r><w:fldChar w:fldCharType="{kind}">{held}</w:fldChar></w:r>'


def instruction(text):
    """In pieces, as Word saves it."""
    return "".join(
        f"<w:r><w:instrText>{escape(text[at : at + 37])}</w:instrText></w:r>" for at in range(0, len(text), 37)
    )


def field(code, shown):
    return mark("begin") + instruction(code) + mark("separate") + run(shown) + mark("end")


def word(*body, **parts):
    return read_draft({"draft.docx": docx(*body, **parts)})


def docx(*body, namespace=TRANSITIONAL, **parts):
    record = f"ZOTERO_ITEM CSL_CITATION {CSL}"
    properties = "".join(
        f'<property name="ZOTERO_BREF_a1_{at // 20 + 1}"><lpwstr>{escape(record[at : at + 20])}</lpwstr></property>'
        for at in reversed(range(0, len(record), 20))
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        archive.writestr("docProps/custom.xml", f"<Properties>{properties}</Properties>")
        archive.writestr("customXml/item1.xml", SOURCES)
        for name, content in {"document": f"<w:body>{''.join(body)}</w:body>", **parts}.items():
            archive.writestr(f"word/{name}.xml", f'<w:{name} xmlns:w="{namespace}">{content}</w:{name}>')
    return data.getvalue()


def passages(draft):
    return [(each.section, each.text) for each in draft.passages]


CITATIONS = {
    "a bookmark": f'<w:bookmarkStart w:id="1" w:name="ZOTERO_BREF_a1"/>{run("[1]")}<w:bookmarkEnd w:id="1"/>',
    "Zotero's text for another word processor": run(f"ITEM CSL_CITATION {CSL}"),
    "Word": field(r" CITATION Rui19 \l 1033 ", "[1]"),
    "Paperpile": field(f"ADDIN paperpile_citation <id>A1</id><data>{encoded(PAPERPILE, zlib.compress)}</data>", "[1]"),
    "Citavi": '<w:sdt><w:sdtPr><w:tag w:val="CitaviPlaceholder#1"/></w:sdtPr><w:sdtContent>'
    + field(f"ADDIN CitaviPlaceholder{{{encoded({'Entries': [{'Reference': CITAVI}]})}}}", "[1]")
    + "</w:sdtContent></w:sdt>",
    "Zotero": field(f" ADDIN ZOTERO_ITEM CSL_CITATION {CSL} ", "(Ruiz, 2019)"),
    "Zotero through LibreOffice": field(f"ADDIN ZOTERO_ITEM CSL_CITATION {CSL} RNDa81Kq", "[1]"),
    "Mendeley Desktop": field(f"ADDIN CSL_CITATION {CSL}", "[1]"),
    "Mendeley Cite": f'<w:sdt><w:sdtPr><w:tag w:val="MENDELEY_CITATION_v3_{base64.b64encode(CSL.encode()).decode()}"/>'
    f"</w:sdtPr><w:sdtContent>{run('[1]')}</w:sdtContent></w:sdt>",
    "a simple field": f"<w:fldSimple w:instr={quoteattr(f' ADDIN EN.CITE {ENDNOTE}')}>{run('[1]')}</w:fldSimple>",
    "EndNote": field(f" ADDIN EN.CITE {ENDNOTE}", "(Ruiz 2019)"),
    "a long one of EndNote's": mark("begin", ENDNOTE.encode() + b"\0")
    + instruction(" ADDIN EN.CITE ")
    + mark("begin", ENDNOTE.encode() + b"\0")
    + instruction(" ADDIN EN.CITE.DATA ")
    + mark("end")
    + mark("separate")
    + run("(Ruiz 2019)")
    + mark("end"),
}


@pytest.mark.parametrize("citation", CITATIONS.values(), ids=CITATIONS)
def test_a_citation_field_gives_its_work_and_is_no_prose(citation):
    draft = word(
        paragraph(f"{BEES} ", citation, ". They do it in the dark ", "" if "bookmark" in citation else citation, ".")
    )

    assert [(each.title, each.doi, each.authors) for each in draft.entries] == [
        ("Decoding the waggle dance", "10.1000/dance", ("Ana Ruiz",))
    ]
    assert (passages(draft), draft.unread_citations) == ([("", f"{BEES}. They do it in the dark.")], ())


def test_a_damaged_field_is_reported_and_the_others_count():
    with collecting() as notices:
        draft = word(paragraph(BEES, field(f"ADDIN ZOTERO_ITEM CSL_CITATION {CSL[:50]}", "[1]"), CITATIONS["EndNote"]))

    assert len(draft.entries) == 1
    assert [each.kind for each in notices] == ["citation_fields_damaged"]


def test_footnotes_cite_by_field_and_in_words():
    notes = paragraph(CITATIONS["Zotero"]) + paragraph("See Wei Li, Queen pheromones (Lund, 2020), 14.")

    draft = word(paragraph(BEES), footnotes=f"<w:footnote>{notes}</w:footnote>")

    assert [each.doi for each in draft.entries] == ["10.1000/dance"]
    assert "Queen pheromones" in ReferenceList(draft.references)


@pytest.mark.parametrize("namespace", [TRANSITIONAL, STRICT])
def test_tracked_changes_are_accepted_and_hidden_text_stays_hidden(namespace):
    changes = f"<w:del>{run(' at night')}{CITATIONS['Zotero']}</w:del><w:ins>{run(' by day')}</w:ins>"

    draft = word(paragraph(BEES, changes, run(" says Ana", "<w:vanish/>"), "."), namespace=namespace)

    assert (passages(draft), draft.entries) == ([("", f"{BEES} by day.")], ())


def test_headings_are_told_by_style_in_any_language_or_by_bold_type():
    styles = (
        '<w:style w:styleId="Titel"><w:name w:val="Title"/></w:style>'
        '<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>'
        '<w:style w:styleId="Mine"><w:name w:val="Mine"/><w:basedOn w:val="berschrift1"/></w:style>'
    )
    headings = (
        paragraph("Tanz", style="berschrift1"),
        paragraph("Waben", style="Mine"),
        paragraph(run("Duft", "<w:b/>")),
    )

    draft = word(paragraph("Bienen", style="Titel"), *(each + paragraph(BEES) for each in headings), styles=styles)

    assert (draft.title, passages(draft)) == ("Bienen", [("Tanz", BEES), ("Waben", BEES), ("Duft", BEES)])


@pytest.mark.parametrize(
    "listed",
    [
        paragraph("REFERENCES:") + paragraph("Decoding the waggle dance, by Ana Ruiz"),
        paragraph("Literaturverzeichnis") + f"<w:tbl><w:tc>{paragraph('Decoding the waggle dance')}</w:tc></w:tbl>",
        paragraph("Bibliography")
        + paragraph(run("Printed sources", "<w:b/>"))
        + paragraph("Decoding the waggle dance"),
        paragraph("Ruiz, A. (2019). Decoding the waggle dance. Bees, 3, 1-9."),
        paragraph("12. Ruiz A, Li W. Decoding the waggle dance. Bees. 2019;3:1-9."),
        paragraph("[1] A. Ruiz, “Decoding the waggle dance,” Bees, 2019."),
        paragraph("Ana Ruiz. Decoding the waggle dance.", style="EndNoteBibliography"),
        paragraph(field(" ADDIN ZOTERO_BIBL {} CSL_BIBLIOGRAPHY ", "Ana Ruiz. Decoding the waggle dance.")),
    ],
)
def test_a_reference_list_is_found_with_or_without_a_heading(listed):
    draft = word(paragraph(f"{BEES}."), listed)

    assert "Decoding the waggle dance" in ReferenceList(draft.references)
    assert passages(draft) == [("", f"{BEES}.")]


def test_a_sentence_that_opens_with_a_name_and_has_a_year_is_prose():
    text = f"In the UK, beekeepers lost a third of their hives in 2013. {BEES}."

    assert passages(word(paragraph(text))) == [("", text)]


@pytest.mark.parametrize(
    "last",
    [
        paragraph("Vitamin D, which the skin makes in sunlight, falls in the winter (2019), and so does our mood."),
        paragraph("Small loans let smallholder farmers buy drip irrigation kits for the first time", style="Heading2"),
    ],
)
def test_a_last_paragraph_that_looks_like_a_reference_or_a_heading_is_prose(last):
    assert len(word(paragraph(f"{BEES}."), last).passages) == 2


def test_a_table_of_figures_is_no_prose_but_the_box_of_a_form_is():
    cells = f"<w:tc>{paragraph('Number of bees seen')}</w:tc><w:tc>{paragraph(f'{BEES}. ' * 3)}</w:tc>"

    assert passages(word(f"<w:tbl><w:tr>{cells}</w:tr></w:tbl>")) == [("", " ".join([f"{BEES}."] * 3))]


def test_broken_xml_is_explained():
    with pytest.raises(UnreadableFile, match=r"draft\.docx: the XML is malformed"):
        word("<w:p>")


@pytest.mark.skipif(not shutil.which("pandoc"), reason="needs pandoc")
def test_a_file_that_pandoc_wrote(tmp_path):
    (tmp_path / "refs.json").write_text(json.dumps([ITEM | {"id": "ruiz"}]))
    (tmp_path / "draft.md").write_text(
        f"---\ntitle: Counting bees\nauthor: Wei Li\nabstract: We count bees.\nbibliography: refs.json\n---\n\n"
        f"# Dances\n\n{BEES}, as [we knew](https://arxiv.org/abs/2401.00001) $x^2$.\n\n"
        "| Hive | Bees |\n|---|---|\n| North | Many |\n\n    print(bees)\n\n---\nnocite: '@ruiz'\n---\n"
    )
    subprocess.run(["pandoc", "--citeproc", "--toc", "draft.md", "-o", "draft.docx"], cwd=tmp_path, check=True)

    draft = read_draft(tmp_path / "draft.docx")

    assert (draft.title, draft.abstract) == ("Counting bees", "We count bees.")
    assert passages(draft) == [("Abstract", "We count bees."), ("Dances", f"{BEES}, as we knew.")]
    assert "Decoding the waggle dance" in ReferenceList(draft.references)
    assert "https://arxiv.org/abs/2401.00001" in draft.links


def bold(text):
    return paragraph(run(text, "<w:b/>"))


WASPS = "Wasps raid the hive in autumn, when the colony is too weak to keep them out."
BYLINE = (
    paragraph("Ana Ruiz1*, Wei Li2 and Tom van der Berg1")
    + paragraph("1 School of Nursing, University Hospital, Leith; 2 Laboratoire d'écologie végétale, Lyon")
    + paragraph("*To whom correspondence should be addressed. These authors contributed equally to the work.")
)
OPENINGS = {
    "no heading": BYLINE + paragraph(f"{BEES}. {WASPS}"),
    "bold names": bold("Ana Ruiz, Wei Li") + paragraph("Dept. of Zoology, Lund") + paragraph(f"{BEES}. {WASPS}"),
    "parts": BYLINE + bold("Abstract") + bold("Aims") + paragraph(f"{BEES}.") + bold("Findings") + paragraph(WASPS),
    "parts that open as the paper does": bold("ABSTRACT:")
    + bold("Introduction")
    + paragraph(f"{BEES}.")
    + bold("Conclusions")
    + paragraph(WASPS),
    "summary": BYLINE + bold("Summary") + bold("Background") + paragraph(f"{BEES}. {WASPS}"),
    "keywords": BYLINE + paragraph(f"Abstract: {BEES}.") + paragraph(WASPS) + paragraph("Keywords: bees, wasps"),
    "heading's style": BYLINE + bold("Abstract") + paragraph(f"{BEES}. {WASPS}", style="Heading2"),
    "addresses below it": bold("Abstract") + paragraph(f"{BEES}. {WASPS}") + BYLINE,
    "in a table": f"{BYLINE}<w:tbl><w:tc>{bold('Abstract')}{paragraph(f'{BEES}. {WASPS}')}</w:tc></w:tbl>",
}


@pytest.mark.parametrize("opening", OPENINGS.values(), ids=OPENINGS)
def test_the_abstract_is_found_and_names_and_addresses_are_no_prose(opening):
    title = paragraph("Original Article") + bold("Counting the bees of a hive")

    draft = word(title, opening, bold("Introduction"), paragraph("Hives are busy."))

    assert (draft.title, draft.abstract) == ("Counting the bees of a hive", f"{BEES}. {WASPS}")
    assert passages(draft)[-1] == ("Introduction", "Hives are busy.")
    assert not any(name in str(draft.passages) for name in ("Ruiz", "Nursing", "Lund", "equally"))


@pytest.mark.parametrize(
    "before",
    [
        paragraph("References") + paragraph("Ruiz, A. (2019). Decoding the waggle dance."),
        bold("Funding") + paragraph("None."),
        bold("Contents"),
        paragraph(BEES, mark("begin"), instruction(f"ADDIN CSL_CITATION {CSL}"), mark("separate"), "[1]"),
        paragraph(mark("begin"), instruction("TOC"), mark("separate"), "Bees 1"),
    ],
    ids=["references", "formality", "contents", "citation left open", "contents left open"],
)
def test_prose_is_not_lost_to_what_stands_before_it(before):
    assert WASPS in str(word(paragraph(f"{BEES}."), before, paragraph(WASPS)).passages)


@pytest.mark.parametrize("name", ["Zotero", "Mendeley Cite", "a simple field", "a bookmark"])
def test_a_citation_whose_text_was_deleted_does_not_count(name):
    deleted = CITATIONS[name].replace(run("[1]"), "<w:del/>").replace(run("(Ruiz, 2019)"), "<w:del/>")

    assert word(paragraph(BEES, deleted)).entries == ()


@pytest.mark.parametrize(
    ("citation", "form"),
    [
        (field("ADDIN RW.CITE{{12 Ruiz,Ana 2019}}", "[1]"), "RefWorks"),
        (field("ADDIN NE.Ref.{0A1B}", "[1]"), "a citation manager"),
        (field('ADDIN ZOTERO_ITEM CSL_CITATION {"citationItems": [{"id": 3}]}', "[1]"), "Zotero"),
        (field('HYPERLINK "https://www.zotero.org/google-docs/?a1B2c3"', "[1]"), "Google Docs"),
    ],
)
def test_citations_without_a_record_are_counted(citation, form):
    [(found, count)] = word(paragraph(BEES, citation, citation)).unread_citations

    assert (form in found, count) == (True, 2)
