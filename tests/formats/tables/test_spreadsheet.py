import io
import struct
import zipfile

from tests.formats.library import SAMPLES, TITLES

XMLNS = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATION = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(**sheets):
    """An XLSX file from sheets such as {"A1": "Title"}."""
    numbered = list(enumerate(sheets, 1))
    listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>' for n, name in numbered)
    linked = "".join(
        f'<Relationship Id="r{n}" Type="{RELATION}/worksheet" Target="worksheets/{n}.xml"/>' for n, _ in numbered
    )
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive, zipfile.ZipFile(SAMPLES / "sheet.xlsx") as model:
        archive.writestr("_rels/.rels", model.read("_rels/.rels"))
        archive.writestr(
            "xl/workbook.xml", f'<workbook {XMLNS} xmlns:r="{RELATION}"><sheets>{listed}</sheets></workbook>'
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{linked}</Relationships>")
        for n, name in numbered:
            cells = "".join(cell(*pair) for pair in sheets[name].items())
            archive.writestr(
                f"xl/worksheets/{n}.xml", f"<worksheet {XMLNS}><sheetData><row>{cells}</row></sheetData></worksheet>"
            )
    return out.getvalue()


def cell(place, value):
    if isinstance(value, str):
        return f'<c t="inlineStr" r="{place}"><is><t>{value}</t></is></c>'
    return f'<c r="{place}"><v>{value}</v></c>'


def test_every_sheet_of_papers_is_read_and_the_others_are_named(titles, caplog):
    sheets = {f"s{n}": {"B3": "Title", "C3": "Year", "B4": title, "C4": 2020} for n, title in enumerate(TITLES)}

    assert titles(workbook(cover={"A1": "Title", "A2": "My review"}, **sheets), "a.xlsx") == TITLES
    assert "'cover' was left out" in caplog.text


def test_ids_stored_as_numbers_get_their_zeros_back(read):
    cells = {"A1": "id", "B1": "Title", "A2": 704.001, "B2": "A", "A3": 2301.1014, "B3": "B", "A4": 7, "B4": 1984}

    assert [(paper.id, paper.title) for paper in read(workbook(s=cells), "a.xlsx")] == [
        ("0704.0010", "A"),
        ("2301.10140", "B"),
        ("7", "1984"),
    ]


def test_a_sheet_with_a_cell_in_its_far_corner_is_refused_before_it_fills_memory(refusal):
    assert "cells" in refusal(workbook(s={"A1": "Title", "A2": "A", "ZZ100000": "x"}), "a.xlsx")


def test_a_workbook_that_unpacks_without_measure_is_refused(refusal):
    assert "unpacks" in refusal(workbook(s={"A1": "x" * 41_000_000}), "a.xlsx")


def changed(name, member, old, new):
    out = io.BytesIO()
    with zipfile.ZipFile(SAMPLES / name) as model, zipfile.ZipFile(out, "w") as archive:
        for each in model.namelist():
            archive.writestr(each, model.read(each).replace(old, new) if member in each else model.read(each))
    return out.getvalue()


def test_a_far_cell_is_found_in_every_kind_of_workbook(refusal):
    filled = b'<table:table-cell office:value-type="float" office:value="1"/>'
    ods = changed(
        "sheet.ods", "content", b"</table:table>", b"<table:table-row>%s</table:table-row></table:table>" % filled
    )
    unplaced = b'<row r="1000000"><c><v>1</v></c></row></sheetData>'
    xlsx = changed("sheet.xlsx", "worksheets", b"</sheetData>", unplaced)
    dimensions = b"\x00\x02\x0e\x00\0\0\0\0"
    xls = (SAMPLES / "sheet.xls").read_bytes()
    start = xls.index(dimensions) + len(dimensions)
    xls = xls[:start] + struct.pack("<IHH", 65536, 0, 256) + xls[start + 8 :]

    for content in (ods, xlsx, xls):
        assert "stray cells" in refusal(content)
