import pytest

from tests.formats.library import TITLES, sample


@pytest.mark.parametrize(
    "entry",
    [
        "@ARTICLE{k, TITLE={Reefs and {DNA}}, YEAR={2021},}",
        '@article(k, title = "Reefs and {DNA}", year = 2021)',
        '@string{r = "Reefs"}\n@article{k, title = r # " and " # {DNA}, date = {2021-03-04}}',
        "Scopus\nEXPORT DATE: 1 May 2024\n\n@article{k, title={{Reefs and DNA}}, year={2021}}",
        "% write to me@example.org\n%@article{old, title={Gone}}\n@article{k,\n% title={Old},\ntitle={Reefs and DNA},"
        " % checked\nyear=2021}\n@comment{jabref-meta: groups;}",
        "@article {k,\n title={Reefs\n   and~DNA},\n year={2021},\n year={2021}\n}",
    ],
    ids=["capitals", "brackets", "strings", "prose first", "comments", "repeated field"],
)
def test_an_entry_is_read_however_it_is_written(read, entry):
    assert [(paper.id, paper.title, paper.year) for paper in read(entry)] == [("k", "Reefs and DNA", 2021)]


def test_entries_with_one_key_an_odd_key_or_none_are_all_papers(titles):
    text = "@misc{k, title={A}}@misc{k, title={B}}\n@misc{a b, title={C}}\n@misc{, title={D}}\n@misc{\ntitle={E}}"

    assert titles(text) == ["A", "B", "C", "D", "E"]


@pytest.mark.parametrize("broken", ["title = {Never closed,\n  year = 2020\n", "title = {A}\n  year = {2020}\n}"])
def test_a_broken_entry_is_reported_with_its_line_and_the_rest_is_read(titles, broken):
    reason, *rest = titles(f"\n@article{{bad,\n  {broken}\n\n{sample('library.bib')}")

    assert rest == TITLES
    assert "'@article{bad,' on line 2" in reason


def test_a_wrapped_abstract_keeps_lines_that_look_like_syntax(read):
    [paper] = read(
        "@misc{k,\n abstract = {Half, or 50\n % of all, score recall\n @10 on {Fe}@{SiO2}, and pass@k {well}.}\n}"
    )

    assert paper.abstract == "Half, or 50 % of all, score recall @10 on Fe@SiO2, and pass@k well."


def test_names_are_split_as_bibtex_splits_them(read):
    [paper] = read(
        r"@misc{k, title={A}, author={de la Cruz, Jr., Ana AND {Reef and Sea Trust} and \L{}ukasz Li and others}}"
    )

    assert paper.authors == ("Ana de la Cruz Jr.", "Reef and Sea Trust", "Łukasz Li")


def test_an_entry_inherits_from_the_one_that_it_refers_to(read):
    paper, _ = read("@inproceedings{k, title={A}, crossref={p}}\n@proceedings{p, title={Reef Days}, year=2020}")

    assert (paper.title, paper.venue, paper.year) == ("A", "Reef Days", 2020)


@pytest.mark.parametrize(
    "field", ["eprint={1706.03762}", "journal={arXiv preprint arXiv:1706.03762}", "volume={abs/1706.03762}"]
)
def test_an_arxiv_id_is_found_where_people_put_it(read, field):
    assert read(f"@article{{k, title={{A}}, {field}}}")[0].arxiv_id == "1706.03762"


def test_an_entry_without_a_key_lends_nothing_to_the_others(read):
    first, _ = read("@book{a, title={Reefs}}\n@misc{, title={Home page}, year={2023}, publisher={A Press}}")

    assert (first.year, first.venue, first.citation) == (None, "", {"type": "book"})


def test_fields_are_inherited_through_xdata_and_crossref_but_not_what_identifies_the_whole(read):
    book, chapter, dated, circle = read("""
        @xdata{press, publisher={A Press}}
        @xdata{when, xdata={press}, date={2005-03}}
        @book{whole, title={Glaciers}, author={Li, Wei}, xdata={when, absent}, doi={10.1234/whole}}
        @inbook{part, title={Surges}, crossref={WHOLE}}
        @inbook{later, title={Melt}, crossref={whole}, year=2009, author={Okafor, Ada}}
        @misc{me, title={Loop}, crossref={me}, xdata={me}}
    """)

    assert (book.date, book.citation["publisher"]) == ("2005-03", "A Press")
    assert (chapter.authors, chapter.venue, chapter.date, chapter.doi) == (("Wei Li",), "Glaciers", "2005-03", "")
    assert (dated.authors, dated.date) == (("Ada Okafor",), "2009")
    assert circle.title == "Loop"
