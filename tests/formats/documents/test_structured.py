"""Text in a program's format is read as what it is, or refused. It is never stored line by line."""

import pytest

from tests.formats.library import ABSTRACTS, TITLES

UNKNOWN = {
    "TOML": '[[paper]]\ntitle = "{title}"\nyear = 2021\nabstract = "{abstract}"\n\n',
    "INI": "[paper{n}]\ntitle={title}\nyear=2021\n\n",
    "refer": "%A Ada Okafor\n%T {title}\n%D 2021\n%X {abstract}\n\n",
    "AMiner": "#*{title}\n#@Ada Okafor\n#t2021\n#index{n}\n#!{abstract}\n\n",
    "SMART": ".I {n}\n.T\n{title}\n.A\nOkafor\n.W\n{abstract}\n",
    "MARC": "=LDR  00000nam\n=100  1\\$aOkafor, Ada\n=245  10$a{title}\n\n",
    "MARC in lines": "001 {n}\n100 1  $a Okafor, Ada\n245 10 $a {title}\n520    $a {abstract}\n\n",
    "Ovid": "<{n}>\nAccession Number\n  12{n}\nTitle\n  {title}\nAuthors\n  Okafor A\nAbstract\n  {abstract}\n\n",
    "Ovid with references": "<{n}>\nAuthor\n  Okafor, Ada 1\nTitle\n  {title}\nReferences\n"
    + "  Li W. 2001. Reefs and sand. Coast 1: 1-9.\n\n" * 40,
    "Copac": "TI- {title}\nAU- Okafor, Ada\n\n",
    "tags without a sign": "AU Okafor A\nTI {title}\nAB {abstract}\n\n",
    "names alone on a line": "Title\n{title}\nAuthors\nAda Okafor\nAbstract\n{abstract}\n\n",
    "dashes": "Title - {title}\nAuthor - Ada Okafor\n\n",
    "tags in another language": "TT- {title}\nVF- Okafor, Ada\nJJ- 2021\n\n",
    "many labels": "Title: {title}\nISSN: 1234-5679\nDatabase: Reefs\nAccession Number: {n}\nLanguage: English\n\n",
    "two-letter tags": "TI: {title}\nAU: Okafor A\nJN: Reefs\nPB: A Press\nIS: 1234\nLA: English\nDT: Article\n\n",
    "brackets": "【题名】{title}\n【作者】李伟\n【摘要】{abstract}\n\n",
    "angle brackets": "Record\n<Title>{title}\n<Author>Okafor\n\n",
    "LaTeX": "\\bibitem{{k{n}}}\nAda Okafor.\n\\newblock {title}.\n\\newblock Reefs, 2021.\n\n",
    "wiki": "{{{{cite journal\n|title={title}\n|last=Okafor\n|year=2021\n}}}}\n",
    "Turtle": ':p{n} a bibo:Article ;\n    dc:title "{title}" ;\n    dc:date "2021" .\n',
    "SQL": "INSERT INTO papers VALUES ({n}, '{title}', 2021);\n",
    "Python": "papers.append(dict(\n    title='{title}',\n    year=2021,\n))\n",
    "other YAML": "paper{n}:\n  name: Reefs {n}\n  people:\n    - first: Ada\n      last: Okafor\n",
    "vCard": "BEGIN:VCARD\nFN:Ada Okafor {n}\nORG:Reef Lab\nEND:VCARD\n",
}
TYPED = {
    "titles with colons": "Reefs {n}: {title}\n",
    "titles with acronyms": "DNA study {n} of {title}\n",
    "titles that open like tags": "AB testing {n}: {title}\nAI - {title}\nAuthor-topic models\n",
    "sections": "{title}\nBackground: {abstract}\nMethods: We counted.\nResults: It rose.\nConclusions: Good.\n\n",
    "labels": "Title: {title}\nAuthors: Ada Okafor\nRating: 4\nAbstract: {abstract}\n\n",
    "Markdown": "## {title}\n\n{abstract}\n\n",
    "links": "- [{title}](https://example.org/{n})\n",
    "references": "[{n}] Okafor, A. (2021). {title}. Reefs, 1(2), 3-4.\n",
    "pasted from a site": "{title}\nAda Okafor\nPoster\nAbstract\n{abstract}\n\n",
    "bold labels": "### {title}\n**Authors:** Ada Okafor\n**Abstract:** {abstract}\n\n",
    "translated titles": "[{title}]\n",
}
READ = {
    "CSL YAML": (
        "---\nnocite: '@*'\nreferences:\n",
        "- id: k{n}\n  author:\n  - family: Okafor\n    given: Ada\n  title: >-\n    {title}\n"
        "  container-title: Reefs\n  issued:\n  - year: 2021\n    month: 3\n",
    ),
    "Hayagriva": (
        "",
        "k{n}:\n  type: article\n  title: >-\n    {title}\n  author: Okafor, Ada\n  date: 2021-03\n"
        "  parent:\n    title: Reefs\n",
    ),
    "NoteExpress": (
        "",
        "{{Reference Type}}: Journal Article\n{{Title}}: {title}\n{{Author}}: Okafor, Ada;\n{{Journal}}: Reefs\n"
        "{{Year}}: 2021\n{{Date}}: 2021-03\n\n",
    ),
    "CNKI": ("", "Title-题名: {title}\nAuthor-作者: Ada Okafor;\nSource-文献来源: Reefs\nPubTime-发表时间: 2021-03\n"),
    "Org": (
        "#+TITLE: My list\n* To read\n",
        "** TODO {title} :sea:\n:PROPERTIES:\n:AUTHOR: Ada Okafor\n:JOURNAL: Reefs\n:YEAR: 2021\n:MONTH: mar\n:END:\n",
    ),
}


def filled(layout, count=3):
    return "".join(layout.format(n=n + 1, title=TITLES[n], abstract=ABSTRACTS[n]) for n in range(count))


@pytest.mark.parametrize("name", UNKNOWN)
def test_an_unknown_format_is_refused_with_what_to_export(refusal, name):
    assert "RIS" in refusal(filled(UNKNOWN[name]))


@pytest.mark.parametrize("name", [name for name in UNKNOWN if name != "SQL"])
def test_so_is_a_single_record_of_one(refusal, name):
    assert "RIS" in refusal(filled(UNKNOWN[name], 1))


@pytest.mark.parametrize("name", TYPED)
def test_a_typed_list_is_not_taken_for_one(read, name):
    papers = read(filled(TYPED[name]))

    assert [title for title in TITLES if not any(title in paper.text for paper in papers)] == []


@pytest.mark.parametrize("name", READ)
def test_yaml_and_labelled_records_are_read(read, name):
    opening, layout = READ[name]

    papers = read(opening + filled(layout))

    assert [(paper.title, paper.authors, paper.venue, paper.date) for paper in papers] == [
        (title, ("Ada Okafor",), "Reefs", "2021-03") for title in TITLES
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name: my-project\ndescription: Some code.\n", "no list of references"),
        ("references:\n- title: Reefs: a review\n", "line 2"),
        ("a: &a [x, x]\nreferences:\n- title: *a\n", "aliases"),
        ("references: " + "[" * 500, "nested"),
        ('references:\n- title: "\\U99999999"\n', "malformed"),
    ],
    ids=range(5),
)
def test_other_yaml_is_refused_with_the_cause(refusal, content, cause):
    assert cause in refusal(content, "refs.yaml")


def test_hayagriva_entries_are_read_in_all_their_forms_and_an_odd_one_costs_only_itself(read):
    talk, chapter, odd = read(
        """
talk:
  title: {value: Reefs, short: R}
  author: [{name: Li, given-name: Wei}, "Okafor, Ada"]
  url: {value: "https://example.org/a", date: 2020-01-02}
  serial-number: {arxiv: 2301.10140}
  page-range: 3-9
  parent: [{type: Proceedings, title: Coast, editor: "Brekke, Ilan", date: 2021}]
third:
  type: chapter
  chapter: 3
  parent: {title: Handbook of coasts, author: "Brekke, Ilan", date: 2019}
odd: text
""",
        "refs.yml",
    )

    assert (talk.id, talk.title, talk.authors, talk.year) == ("talk", "Reefs", ("Wei Li", "Ada Okafor"), 2021)
    assert (talk.venue, talk.url, talk.arxiv_id) == ("Coast", "https://example.org/a", "2301.10140")
    assert talk.citation == {
        "type": "paper-conference",
        "editor": "Brekke, Ilan",
        "page": "3-9",
        "accessed": "2020-01-02",
    }
    assert (chapter.title, chapter.authors, chapter.year) == ("Handbook of coasts", ("Ilan Brekke",), 2019)
    assert chapter.citation["chapter-number"] == "3"
    assert odd == "'odd' has no fields"
