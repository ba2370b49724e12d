import csv
import io

import pytest

from tests.formats.library import ABSTRACTS, TITLES, sample

HEADER, *ROWS = csv.reader(io.StringIO(sample("sheet.csv")))


def table(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


@pytest.mark.parametrize("name", ["a.csv", "a.txt"])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *ROWS],
        [["My reading list"], ["Saved", "1 May"], [], HEADER, *ROWS],
        [HEADER, [], ROWS[0], [""] * 7, *ROWS[1:], [" "]],
        [["", *row, ""] for row in (HEADER, *ROWS)],
        [[f" {name.upper()} " for name in HEADER[:-1]] + HEADER[-1:], *ROWS],
        [["Titel", "Autoren", "Jahr", "Zeitschrift", "DOI", "Abstract (English)", "Rating"], *ROWS],
        [row[::-1] for row in (HEADER, *ROWS)],
    ],
    ids=["plain", "caption", "empty rows", "empty columns", "capitals", "German", "reversed"],
)
def test_a_sheet_in_any_layout_gives_the_same_papers(read, rows, separator, name):
    assert read(table(rows, delimiter=separator), name) == read(sample("sheet.csv"))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        pytest.param(
            "Document Title,Authors,Author Affiliations,Publication Title,Date Added To Xplore,Publication Year,DOI",
            "Reefs,A. Okafor; W. Li,A lab,Marine Ecology,3 Jan 2022,2021,10.1234/r",
            id="IEEE",
        ),
        pytest.param(
            "PMID,Title,Authors,Citation,First Author,Journal/Book,Publication Year,Create Date,DOI",
            '123,Reefs,"Okafor A, Li W.",Mar Ecol. 2021,Okafor A,Marine Ecology,2021,2020/12/01,10.1234/r',
            id="PubMed",
        ),
        pytest.param(
            "Item Title,Publication Title,Book Series Title,Item DOI,Authors,Publication Year,URL,Content Type",
            'Reefs,Marine Ecology,,10.1234/r,"A. Okafor, W. Li",2021,https://example.org,Article',
            id="Springer",
        ),
        pytest.param(
            "Authors,Author Full Names,Article Title,Source Title,Publication Date,Publication Year,DOI",
            '"Okafor, A; Li, W","Okafor, A.; Li, W.",Reefs,Marine Ecology,JAN 15,2021,10.1234/r',
            id="Web of Science",
        ),
        pytest.param(
            "key,title,year,month,day,journal,authors,doi",
            'rayyan-1,Reefs,2021,3,1,Marine Ecology,"Okafor, A. and Li, W.",10.1234/r',
            id="Rayyan",
        ),
        pytest.param(
            "Title,Authors,Published Year,Published Month,Journal,DOI,Covidence #,Study",
            'Reefs,"Okafor, A.; Li, W.",2021,Mar,Marine Ecology,https://dx.doi.org/10.1234/R,#12,Okafor 2021',
            id="Covidence",
        ),
        pytest.param(
            "Cites,Authors,Title,Year,Source,Publisher,QueryDate,DOI",
            '12,"A. Okafor, W. Li, ...",Reefs,2021,Marine Ecology,A press,2024-05-01,10.1234/r',
            id="Publish or Perish",
        ),
        pytest.param(
            "id,doi,display_name,publication_year,primary_location.source.display_name,authorships.author.display_name",
            "https://openalex.org/W1,https://doi.org/10.1234/r,Reefs,2021,Marine Ecology,A. Okafor|W. Li",
            id="OpenAlex",
        ),
    ],
)
def test_the_columns_of_a_database_are_recognised(read, header, row):
    [paper] = read(f"{header}\n{row}\n", "a.csv")

    assert (paper.title, paper.authors, paper.year) == ("Reefs", ("A. Okafor", "W. Li"), 2021)
    assert (paper.venue, paper.doi) == ("Marine Ecology", "10.1234/r")


def test_unknown_columns_are_kept(read):
    assert [paper.extra for paper in read(sample("sheet.csv"))] == [{"Rating": row[-1]} for row in ROWS]


def test_unrecognised_columns_are_listed_and_can_be_named(read, refusal):
    text = table([["Heading", "Gist"], *zip(TITLES, ABSTRACTS, strict=True)])

    assert "Found: Heading, Gist" in refusal(text, "a.csv")
    assert "no column 'Nope'" in refusal(text, "a.csv", columns={"title": "Heading", "abstract": "Nope"})
    papers = read(text, "a.csv", columns={"title": "heading", "abstract": "Gist"})
    assert [(paper.title, paper.abstract) for paper in papers] == [*zip(TITLES, ABSTRACTS, strict=True)]


def test_rows_that_a_spreadsheet_saved_as_one_cell_each_are_refused_as_such(refusal):
    assert "each row is one cell" in refusal(table([line] for line in sample("sheet.csv").splitlines()), "a.csv")


def test_long_text_in_an_unknown_column_is_pointed_out(read, caplog):
    read(table([["Title", "Gist"], [TITLES[0], " ".join(ABSTRACTS)]]), "a.csv")

    assert 'columns={"abstract": "Gist"}' in caplog.text


def test_a_table_without_a_header_keeps_its_first_row_and_says_how_it_was_read(read, caplog):
    papers = read(table([row[0], row[2], row[5]] for row in ROWS), "a.csv")

    assert [(paper.title, paper.abstract) for paper in papers] == [*zip(TITLES, ABSTRACTS, strict=True)]
    assert "title, year, abstract" in caplog.text


def test_ids_are_text_and_survive_a_spreadsheet(read):
    papers = read('id,title,arxiv,pmid\n0704.0001,A,704.001,"31,234,567"\n007,B,2301.1014,3.1234568E+07\n', "a.csv")

    assert [(paper.id, paper.arxiv_id, paper.pmid) for paper in papers] == [
        ("0704.0001", "0704.0010", "31234567"),
        ("007", "2301.10140", "31234568"),
    ]


def test_a_stray_quote_costs_only_its_own_row(titles):
    first, reason, *rest = titles('title,year\nA,2020\n"B,2021\nC,2022\n"D, quoted",2023\n', "a.csv")

    assert (first, rest) == ("A", ["C", "D, quoted"])
    assert "line 3" in reason


def test_quotes_that_were_not_doubled_are_text(titles):
    assert titles('title,year\n"The "best" reef, again",2020\nB,2021\n', "a.csv") == ['The "best" reef, again', "B"]


def test_a_row_with_too_many_cells_is_reported_rather_than_shifted(titles):
    assert "3 cells under 2 columns" in titles("title,year\nA,2020\nReefs, again,2021\n", "a.csv")[1]


def test_a_row_of_totals_is_not_a_paper(titles):
    text = "title,cited by\nTotal recall,3\nTotal,3\n"

    assert titles(text, "a.csv") == ["Total recall", "a row of totals"]


def test_web_of_science_quotes_are_text_until_a_spreadsheet_saves_the_file(read, titles):
    raw = sample("wos_table.txt")
    rows = [line.split("\t") for line in raw.splitlines()]

    assert titles(raw.replace("Coral", '"Coral'))[0] == f'"{TITLES[0]}'
    assert read(table(rows, delimiter="\t")) == read(table(rows, delimiter="\t", quoting=csv.QUOTE_ALL)) == read(raw)


def test_embase_fields_by_row_are_read(read):
    rows = [cells for title in "AB" for cells in (["TITLE", title], ["AUTHOR NAMES", "Li W.", "Okafor A."], [])]

    assert [(paper.title, paper.authors) for paper in read(table(rows), "a.csv")] == [
        (title, ("W. Li", "A. Okafor")) for title in "AB"
    ]


@pytest.mark.parametrize("kind", ["Abstract", "Article", "Paper"])
def test_a_row_whose_cells_look_like_column_names_is_a_paper(titles, kind):
    text = f"Title,Kind,Where\nReefs,Poster,Workshop\nBees,{kind},Conference\nAnts,Talk,Journal\n"

    assert titles(text, "a.csv") == ["Reefs", "Bees", "Ants"]


@pytest.mark.parametrize("rows", [1, 30, 100])
def test_joined_tables_are_each_read_under_their_own_header(read, rows):
    first = "".join(f"Reef {n},2019\n" for n in range(rows))

    papers = read(f"Title,Year\n{first}\nDOI,Year,Abstract,Title\n10.1234/a,2021,They dance.,Bees\n", "a.csv")

    assert [paper.title for paper in papers[:-1]] == [f"Reef {n}" for n in range(rows)]
    assert (papers[-1].title, papers[-1].doi, papers[-1].abstract) == ("Bees", "10.1234/a", "They dance.")


def test_a_caption_that_names_a_title_is_not_the_header(titles):
    assert titles("Title,My review\nAuthor,Me\n\nTitle,Year,Journal\nReefs,2020,Seas\n", "a.csv") == ["Reefs"]


def test_rows_that_were_sorted_above_the_header_are_counted(titles):
    first, second = titles("Ants,2019,Hills\nTitle,Year,Journal\nWasps,2020,Nests\n", "a.csv")

    assert "above the header" in first
    assert second == "Wasps"


@pytest.mark.parametrize(
    "row",
    [
        "Bees,2020,Hives,They dance.,10.1234/b",
        "Bees,Wei Li,Hives,They dance.,10.1234/b",
        "Bees,Wei Li,2020,They dance to tell each other where the flowers are.,10.1234/b",
        "Bees,Wei Li,2020,Hives,10.1234/b",
        "Bees,2020,Hives,They dance.,10.1234/b,",
        "Bees,Li, Wei,2020,Hives,They dance.,",
    ],
    ids=["no author", "no year", "no journal", "no abstract", "padded by a spreadsheet", "a split cell"],
)
def test_a_shifted_row_is_reported(titles, row):
    first, second = titles(f"title,authors,year,journal,abstract,doi\nReefs,Ada Okafor,2019,Seas,,\n{row}\n", "a.csv")

    assert first == "Reefs"
    assert "wrong columns" in second


def test_a_row_that_only_lacks_its_last_cells_is_read_with_a_notice(read, caplog):
    [paper] = read("title,authors,year,journal\nBees,Wei Li,in press\n", "a.csv")

    assert paper.authors == ("Wei Li",)
    assert "'Bees' has too few cells" in caplog.text


def test_refworks_columns_are_known(read):
    [paper] = read("Authors, Primary\tTitle Primary\tPeriodical Full\nLi,Wei;Okafor,null\tBees\tHives\n")

    assert (paper.title, paper.authors, paper.venue) == ("Bees", ("Wei Li", "Okafor"), "Hives")


@pytest.mark.parametrize(
    "text",
    ["Title,Reefs,Bees\nAuthors,Ada Okafor,Wei Li\nYear,2019,2020\n", "TI\tReefs\nAU\tLi\n\nTI\tBees\nAU\tNg\n"],
    ids=["a column for each paper", "a row for each field"],
)
def test_a_table_on_its_side_is_refused(refusal, text):
    assert "one row for each paper" in refusal(text, "a.csv")


def test_a_second_header_may_call_the_title_by_a_vague_name(titles):
    assert titles("Title,Year\nReefs,2019\nYear,Paper\n2020,Bees\n", "a.csv") == ["Reefs", "Bees"]


def test_in_pubmeds_table_a_comma_stands_between_two_people(read):
    papers = read('Title,Authors\nA,"Harlow PT, Li X; Tide Study Group."\nB,"Quell N, Brekke IL."\n')

    assert [paper.authors for paper in papers] == [
        ("P.T. Harlow", "X. Li", "Tide Study Group"),
        ("N. Quell", "I.L. Brekke"),
    ]
