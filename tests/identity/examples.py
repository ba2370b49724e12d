"""Pairs of records, each with the verdict that a librarian would give. The people and papers are invented."""

CORAL = (
    "Warming seas bleach coral reefs. We surveyed four hundred reefs over twenty years, and find that recovery depends "
    "on grazing fish, on the depth of the water and on the time between heat waves. Protected reefs regained their "
    "cover twice as fast as fished ones, while shallow reefs near rivers did not recover at all within the period of "
    "our survey. We discuss what follows for the design of marine reserves."
)
REVISED = CORAL.replace("four hundred", "six hundred").replace("We discuss what follows", "This matters")
QUASARS = "Spectra of distant quasars reveal hydrogen clouds, whose absorption lines trace early galaxy formation."
NOTICE = "This item has been withdrawn at the request of its publisher, who apologises for any inconvenience caused."
TITLE = "Recovery of coral reefs after bleaching"

RUIZ = {"authors": ["Ana Ruiz", "Wei Li"]}
JOURNAL = RUIZ | {"venue": "Journal of Coral Reefs", "year": 2020}
ARTICLE = JOURNAL | {"volume": "12", "issue": "3", "pages": "101-112"}
POSTER = JOURNAL | {"volume": "12", "issue": "Suppl 1", "pages": "S14", "doi": "10.1000/supplement"}

ONE_PAPER = {
    "a DOI in two spellings": (
        {"doi": "10.1000/ABC"},
        {"title": f"{TITLE}: a survey", "doi": "https://doi.org/10.1000/abc"},
    ),
    "arXiv versions": ({"arxiv_id": "2301.10140v1"}, {"title": "Other", "url": "https://arxiv.org/abs/2301.10140v3"}),
    "an arXiv DOI": ({"arxiv_id": "2301.10140"}, {"title": "Other", "doi": "10.48550/arXiv.2301.10140"}),
    "a PMID": ({"pmid": "123456"}, {"title": "Other", "pmid": 123456}),
    "an OpenReview id": ({"openreview_id": "aB3dE"}, {"title": "Other", "url": "openreview.net/forum?id=aB3dE"}),
    "an abstract in other markup": ({"abstract": CORAL}, {"title": "", "abstract": f"<p>{CORAL}</p>"}),
    "a title in other case": ({}, {"title": TITLE.upper() + "."}),
    "a revised abstract": ({"abstract": CORAL}, {"abstract": REVISED}),
    "authors written otherwise": ({"authors": ["Ana Müller", "Wei Li"]}, {"authors": "Muller, A. and Li, W."}),
    "a preprint and its publication": ({"year": 2020, "venue": "arXiv"}, {"year": 2023, "doi": "10.1000/x"}),
    "a short title a year later": (
        {"title": "Neural ODEs", "year": 2018, "authors": ["Ana Ruiz"]},
        {"title": "Neural ODEs", "year": 2019, "authors": ["A. Ruiz"]},
    ),
    "an own id with a corrected PMID": ({"pmid": "123"}, {"id": "a", "pmid": "124"}),
    "an own id with a new abstract": ({"abstract": CORAL}, {"id": "a", "abstract": QUASARS}),
    "an own id with a new title": ({"abstract": CORAL}, {"id": "a", "title": "Other", "abstract": REVISED}),
    "an own id with a mended title": ({"title": "Recovry of corel reefs aftr bleeching"}, {"id": "a"}),
    "an own id with a corrected number": (
        {"title": "Recovery of 40 reefs", "abstract": CORAL},
        {"id": "a", "title": "Recovery of 400 reefs", "abstract": CORAL},
    ),
    "an own id with another word": ({}, {"id": "a", "title": TITLE.replace("Recovery", "Regrowth")}),
    "a record without text that names its id": ({}, {"id": "a", "title": "", "year": 2020}),
    "an OpenAlex id": ({"aliases": ["W2741809807"]}, {"id": "https://openalex.org/W2741809807", "title": "Other"}),
    "a preprint's DOI beside the journal's": (
        RUIZ | {"doi": "10.1101/2019.03.04.123456", "year": 2019},
        ARTICLE | {"doi": "10.1000/x"},
    ),
    "a preprint with a PMID of its own": (RUIZ | {"venue": "bioRxiv", "pmid": "11"}, ARTICLE | {"pmid": "12"}),
    "a renamed preprint": (
        RUIZ | {"title": "Fish mend reefs", "venue": "arXiv", "abstract": CORAL},
        ARTICLE | {"abstract": CORAL},
    ),
    "a preprint that gained a subtitle": (
        RUIZ | {"venue": "CoRR", "volume": "abs/1903.1", "abstract": CORAL},
        ARTICLE | {"title": f"{TITLE}: a survey", "abstract": REVISED},
    ),
    "a note of the language": (JOURNAL, JOURNAL | {"title": f"[{TITLE}]. [Chinese]"}),
    "notes of kind and length": (JOURNAL, JOURNAL | {"title": f"{TITLE}. [Review] [45 refs]"}),
    "a note that an erratum exists": (
        JOURNAL,
        JOURNAL | {"title": f"{TITLE}.[Erratum appears in Reefs. 2021;13:9 Note: Li [added]]"},
    ),
    "a retracted article": (JOURNAL, JOURNAL | {"title": f"RETRACTED: {TITLE}"}),
    "one that Web of Science marks as retracted": (
        JOURNAL,
        JOURNAL | {"title": f"{TITLE} (Retracted article. See vol. 14, pg. 9, 2022)"},
    ),
    "a title with its translation": (
        JOURNAL,
        JOURNAL | {"title": f"{TITLE} [Erholung von Korallenriffen nach der Bleiche]"},
    ),
    "a translated title on the same pages": (ARTICLE, ARTICLE | {"title": "Erholung von Korallenriffen"}),
    "British spelling and Roman numerals": (
        RUIZ | {"title": "Tumour haemorrhage in type II disease"},
        RUIZ | {"title": "Tumor hemorrhage in type 2 disease"},
    ),
    "a Greek letter by name": (ARTICLE | {"title": "TNF-α in corals"}, ARTICLE | {"title": "TNF-alpha in corals"}),
    "a sign that a database dropped": (
        POSTER | {"title": "CD4+ cells in divers"},
        POSTER | {"title": "CD4 cells in divers"},
    ),
    "a meeting abstract with its number": (POSTER, POSTER | {"title": f"P123 {TITLE}"}),
    "a misprint in the title": (POSTER, POSTER | {"title": TITLE.replace("bleaching", "bleching"), "doi": ""}),
    "shortened pages and journal": (ARTICLE, ARTICLE | {"pages": "101-12", "venue": "J Coral Reefs"}),
    "pages that a spreadsheet made a date": (ARTICLE | {"pages": "3-12"}, ARTICLE | {"pages": "12-Mar"}),
    "a volume that an import has cut short": (POSTER, POSTER | {"volume": "1)"}),
    "the supplement's number as the volume": (POSTER | {"doi": ""}, POSTER | {"volume": "1", "issue": ""}),
    "the supplement's number as the volume, and no pages": (JOURNAL | {"volume": "12"}, JOURNAL | {"volume": "1"}),
    "a stray bracket in the volume, and a misprint": (
        JOURNAL | {"volume": "1"},
        JOURNAL | {"volume": "1)", "title": TITLE.replace("bleaching", "bleching")},
    ),
    "a volume in brackets": (ARTICLE, ARTICLE | {"volume": "(3)"}),
    "the issue as the volume": (ARTICLE | {"issue": "9"}, ARTICLE | {"volume": "9", "issue": ""}),
    "an issue that a spreadsheet made a date": (JOURNAL | {"issue": "1-2"}, JOURNAL | {"issue": "02-Jan"}),
    **{
        f"a translated title on pages that became {damaged}": (
            ARTICLE | {"pages": pages},
            ARTICLE | {"pages": damaged, "title": "Recovery of coral reefs: Erholung von Korallenriffen"},
        )
        for pages, damaged in [
            ("3-12", "12-Mar"),
            ("3-12", "03/12/2021"),
            ("3-12", "44533"),
            ("11-15", "05-Nov"),
            ("12-45", "Dec-45"),
            ("12-45", "1945-12-01 00:00:00"),
            ("101-112", "101112"),
            ("101-112", "101?112"),
        ]
    },
    "an article's number as the issue": (
        ARTICLE | {"pages": "53"},
        JOURNAL | {"volume": "12 (3) (no pagination)", "issue": "53"},
    ),
    "pages that overlap": (ARTICLE, ARTICLE | {"pages": "97-108"}),
    "the number of pages beside the article's": (ARTICLE | {"pages": "e0241234"}, ARTICLE | {"pages": "14"}),
    "other pages under one DOI": (ARTICLE | {"doi": "10.1000/x"}, ARTICLE | {"doi": "10.1000/x", "pages": "14"}),
    "a DOI cut short": (ARTICLE | {"doi": "10.1000/reef.2020"}, ARTICLE | {"doi": "10.1000/reef.2020.17"}),
    "a DOI with another dash": (JOURNAL | {"doi": "10.1000/reef-17"}, JOURNAL | {"doi": "10.1000/reef‐17"}),
    "a title cut short": ({"doi": "10.1000/x"}, {"doi": "10.1000/x", "title": "Recovery of coral reefs a…"}),
    "names run together": (ARTICLE, ARTICLE | {"authors": "Ruiz ALi WBerg T"}),
    "a genotype in brackets": (JOURNAL | {"title": "Ldlr-/- mice"}, JOURNAL | {"title": "Ldlr(−/−) mice"}),
    "a paper online before print": (
        JOURNAL | {"year": 2019, "pages": "1-12", "doi": "10.1000/x"},
        ARTICLE | {"doi": "10.1000/x"},
    ),
    "an article's number beside its pages": (ARTICLE | {"pages": "1-12"}, ARTICLE | {"pages": "e0241234"}),
    "a conference by its initials": (
        RUIZ | {"venue": "NeurIPS 2019", "year": 2019},
        RUIZ | {"venue": "Advances in Neural Information Processing Systems", "year": 2020},
    ),
    "an anonymous submission": ({"authors": ["Anonymous Author"]}, RUIZ),
    "a group as the author": (ARTICLE, ARTICLE | {"authors": ["Reef Survey Group"]}),
    "names in two scripts": (ARTICLE | {"authors": ["Wei Li"]}, ARTICLE | {"authors": ["李伟"]}),
    "a book in print and online": (
        {"doi": "10.1000/x", "isbn": "978-0-306-40615-7"},
        {"doi": "10.1000/x", "isbn": "978-3-16-148410-0"},
    ),
    "two ISSNs in the ISBN column": (JOURNAL | {"isbn": "0012-1797"}, JOURNAL | {"isbn": "1939-327X"}),
    "an erratum in two databases": (
        ARTICLE | {"title": f"Erratum: {TITLE}"},
        ARTICLE | {"title": f"{TITLE} (vol 11, pg 7, 2019)"},
    ),
    "an editorial on the same page": (ARTICLE | {"title": "Editorial"}, ARTICLE | {"title": "EDITORIAL."}),
}
TWO_PAPERS = {
    "two DOIs": ({"doi": "10.1000/a", "abstract": CORAL}, {"doi": "10.1000/b", "abstract": CORAL}),
    "two arXiv ids": ({"arxiv_id": "2301.10140"}, {"arxiv_id": "2301.10141"}),
    "a second submission under another title": (
        RUIZ | {"abstract": CORAL},
        RUIZ | {"title": "Fish mend reefs", "abstract": CORAL},
    ),
    "a second submission under a longer title": (
        RUIZ | {"abstract": CORAL, "venue": "Submitted to ICLR"},
        RUIZ | {"title": f"Fast {TITLE}", "abstract": CORAL, "venue": "Submitted to ICLR"},
    ),
    "one abstract under two titles": ({"abstract": CORAL}, {"title": "Fish mend reefs", "abstract": CORAL}),
    "two editorials that start on one page, one with a cut DOI": (
        JOURNAL | {"title": "Editorial", "volume": "1", "pages": "5-12", "doi": "10.1000/reef.1"},
        ARTICLE | {"title": "Editorial", "pages": "5-7", "doi": "10.1000/reef"},
    ),
    "a review's next version": (JOURNAL | {"doi": "10.1000/cd12"}, JOURNAL | {"doi": "10.1000/cd12.pub2"}),
    "a talk at two meetings, one with a damaged volume": (
        JOURNAL | {"volume": "12"},
        JOURNAL | {"volume": "1)", "venue": "Marine Biology"},
    ),
    "the same pages under a damaged volume": (ARTICLE, ARTICLE | {"title": "Quasars", "volume": "1)", "issue": ""}),
    "a talk and the article in a younger sister journal": (
        JOURNAL | {"volume": "128"},
        JOURNAL | {"volume": "6", "venue": "Journal of Coral Reefs: Fisheries"},
    ),
    "a numbered abstract and the article": (ARTICLE | {"issue": ""}, ARTICLE | {"pages": "e505"}),
    "two parts": ({"title": f"{TITLE}, Part I"}, {"title": f"{TITLE}, Part II"}),
    "two parts with one abstract": (
        {"title": f"{TITLE}, Part I", "abstract": CORAL, "authors": ["Wei Li"]},
        {"title": f"{TITLE}, Part II", "abstract": CORAL, "authors": ["Wei Li"]},
    ),
    "a sequel": ({"authors": ["Wei Li"]}, {"title": f"{TITLE}++", "authors": ["Wei Li"]}),
    "an abstract filed under a colleague's paper": (
        {"abstract": CORAL, "authors": ["Ana Ruiz", "Wei Li"]},
        {"title": "Distant quasars", "abstract": CORAL, "authors": ["Tom Berg", "Wei Li"]},
    ),
    "chapters with their book's blurb": (
        {"title": "Guano", "abstract": CORAL, "authors": ["Ana Ruiz", "Wei Li"]},
        {"title": "Fishing fleets", "abstract": CORAL, "authors": ["Ana Ruiz", "Tom Berg"]},
    ),
    "a book and its chapter": ({"abstract": CORAL}, {"title": "Guano", "abstract": CORAL, "authors": ["Wei Li"]}),
    "other authors": ({"authors": ["Ana Ruiz"]}, {"authors": ["Wei Li"]}),
    "distant years": ({"year": 1999}, {"year": 2019}),
    "unrelated abstracts": ({"abstract": CORAL}, {"abstract": QUASARS}),
    "editorials of two years": (
        {"title": "Editorial", "year": 2020, "authors": ["Wei Li"]},
        {"title": "Editorial", "year": 2021, "authors": ["Wei Li"]},
    ),
    "editorials of two journals": ({"title": "Editorial", "venue": "Gut"}, {"title": "Editorial", "venue": "Brain"}),
    "a publisher's notice": ({"abstract": NOTICE}, {"title": "Distant quasars", "abstract": NOTICE}),
    "one DOI under two titles": ({"doi": "10.1000/proceedings"}, {"title": "Other", "doi": "10.1000/proceedings"}),
    "two abstracts on one page of a supplement": (POSTER, POSTER | {"title": "Jellyfish stings at three beaches"}),
    "two abstracts that differ in one word": (
        POSTER | {"title": f"{TITLE} in Java"},
        POSTER | {"title": f"{TITLE} in Cuba"},
    ),
    "two that differ in a prefix": (
        POSTER | {"title": "Microalgae on bleached reefs"},
        POSTER | {"title": "Macroalgae on bleached reefs"},
    ),
    "a book and a chapter with its DOI": (
        RUIZ | {"doi": "10.1000/book"},
        RUIZ | {"title": "Guano", "doi": "10.1000/book"},
    ),
    "two volumes": (ARTICLE, ARTICLE | {"volume": "13"}),
    "two first pages": (ARTICLE, ARTICLE | {"pages": "201-212"}),
    "two first pages under one DOI": (POSTER, POSTER | {"pages": "S21"}),
    "two issues": (JOURNAL | {"volume": "12", "issue": "1"}, JOURNAL | {"volume": "12", "issue": "2"}),
    "the same pages of two issues": (ARTICLE, ARTICLE | {"title": "Distant quasars", "issue": "4"}),
    "two issues with their months": (
        JOURNAL | {"volume": "12", "issue": "3 (March)"},
        JOURNAL | {"volume": "12", "issue": "4 (April)"},
    ),
    "two editions": (RUIZ | {"edition": "2nd"}, RUIZ | {"edition": "Third"}),
    "two ISBNs": (RUIZ | {"isbn": "0-306-40615-2"}, RUIZ | {"isbn": "978-3-16-148410-0"}),
    "two PMIDs": (RUIZ | {"pmid": "11", "abstract": CORAL}, RUIZ | {"pmid": "12", "abstract": CORAL}),
    "two yearly reports": (
        JOURNAL | {"title": "Annual report on reefs"},
        JOURNAL | {"title": "Annual report on reefs", "year": 2021},
    ),
    "an updated review": (
        JOURNAL | {"issue": "2", "pages": "CD001234"},
        JOURNAL | {"year": 2021, "issue": "9", "pages": "CD001234"},
    ),
    "opposite signs": (
        ARTICLE | {"title": "Survival in HER2+ cancer"},
        ARTICLE | {"title": "Survival in HER2− cancer"},
    ),
    "a hyphen for the minus": (
        JOURNAL | {"title": "Survival in ER+ cancer"},
        JOURNAL | {"title": "Survival in ER- cancer"},
    ),
    "a sign on one side only": (JOURNAL | {"title": "Teaching with C#"}, JOURNAL | {"title": "Teaching with C"}),
    "less and more": (JOURNAL | {"title": "Divers aged <65 years"}, JOURNAL | {"title": "Divers aged >65 years"}),
    "a first part without a number": (
        JOURNAL | {"volume": "12"},
        JOURNAL | {"volume": "12", "title": f"{TITLE}: Part II"},
    ),
    "a follow-up": (JOURNAL | {"volume": "12"}, JOURNAL | {"volume": "12", "title": f"{TITLE}: five years on"}),
    "two parts on one page": (POSTER | {"title": f"{TITLE}. Part A"}, POSTER | {"title": f"{TITLE}. Part B"}),
    "an erratum": (JOURNAL | {"abstract": CORAL}, JOURNAL | {"title": f"Erratum: {TITLE}", "abstract": CORAL}),
    "a correction with the article's DOI": (
        JOURNAL | {"doi": "10.1000/x"},
        JOURNAL | {"title": f"Author Correction: {TITLE}", "doi": "10.1000/x"},
    ),
    "an erratum known by its type": (ARTICLE, JOURNAL | {"publication type": "Published Erratum"}),
    "a retraction notice": (
        JOURNAL | {"title": f"RETRACTED: {TITLE}"},
        JOURNAL | {"title": f"Retraction Note: {TITLE}"},
    ),
    "a reply on the same pages": (ARTICLE, ARTICLE | {"title": f"{TITLE} - Reply"}),
    "a comment": (JOURNAL | {"abstract": CORAL}, JOURNAL | {"title": f'Comment on "{TITLE}"', "abstract": CORAL}),
    "two letters under one heading": (
        ARTICLE | {"doi": "10.1000/x"},
        ARTICLE | {"doi": "10.1000/x", "authors": ["Tom Berg"]},
    ),
    "a conference abstract and the article": (
        JOURNAL | {"publication type": "Conference Abstract", "abstract": CORAL},
        ARTICLE | {"abstract": CORAL},
    ),
    "a conference abstract and an article in press": (POSTER, RUIZ | {"venue": "Marine Biology", "year": 2020}),
    "a conference paper and the journal's": (RUIZ | {"venue": "Reef Symposium", "year": 2020}, ARTICLE),
    "an abstract in a supplement to the article's volume": (JOURNAL | {"volume": "12", "issue": "Suppl 2"}, ARTICLE),
    "one talk at two meetings": (POSTER, RUIZ | {"venue": "Marine Biology", "year": 2020, "type": "Meeting Abstract"}),
    "two teams with a common name": ({"authors": ["Wei Wang", "Ana Ruiz"]}, {"authors": ["Jun Wang", "Tom Berg"]}),
    "a namesake in the same field": (
        {"abstract": CORAL},
        {"abstract": "Grazing fish on shallow reefs eat algae. We model their diet, territories and larvae."},
    ),
    "a thesis and its article": (RUIZ | {"year": 2020, "entrytype": "phdthesis"}, ARTICLE),
    "one cite key for two signs": (
        JOURNAL | {"id": "ruiz2020", "title": "Survival in HER2+ cancer"},
        JOURNAL | {"id": "ruiz2020", "title": "Survival in HER2− cancer"},
    ),
    "one cite key for a talk and the article": (
        POSTER | {"id": "ruiz2020"},
        ARTICLE | {"id": "ruiz2020", "volume": "13"},
    ),
    "one cite key for two trials": (
        JOURNAL | {"id": "ruiz2020", "title": f"{TITLE} in Java"},
        JOURNAL | {"id": "ruiz2020", "title": f"{TITLE} in Cuba"},
    ),
    "one row number in two files": (
        {"id": "1", "title": "Annual report", "year": 2020, "pages": "5-9"},
        {"id": "1", "title": "Annual report", "year": 2021, "pages": "3-4"},
    ),
}
