"""PubMed's XML."""

from xml.etree.ElementTree import Element

from explorer.formats.records.fields import to_paper
from explorer.formats.source import Row
from explorer.formats.xml.elements import all_text, text_at, texts_at
from explorer.paper import Paper


def article_to_paper(element: Element) -> Paper:
    """The paper in a PubmedArticle or PubmedBookArticle."""
    return to_paper(article_to_row(element))


def article_to_row(element: Element) -> Row:
    # Paths are exact, because an article's references and comments have ids and titles too.
    work = next((found for path in ("*/Article", "BookDocument") if (found := element.find(path)) is not None), element)
    pmid = text_at(element, "*/PMID")
    people = [person for group in work.iterfind("AuthorList") if group.get("Type") != "editors" for person in group]
    sections = work.findall("Abstract/AbstractText") or element.findall("*/OtherAbstract[1]/AbstractText")
    date = "Journal/JournalIssue/PubDate"
    return {
        "pmid": pmid,
        "url": pmid and f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/",
        "title": text_at(work, "ArticleTitle", "VernacularTitle", "Book/BookTitle"),
        "abstract": list(map(_section, sections)),
        "authors": list(map(_name, people)),
        "year": text_at(work, f"{date}/Year", f"{date}/MedlineDate", "ArticleDate/Year", "Book/PubDate/Year"),
        "venue": text_at(work, "Journal/Title", "Journal/ISOAbbreviation", "Book/BookTitle"),
        "doi": text_at(element, "*/ArticleIdList/ArticleId[@IdType='doi']", "*/Article/ELocationID[@EIdType='doi']"),
        "keywords": texts_at(element, "*/KeywordList/Keyword"),
        "volume": text_at(work, "Journal/JournalIssue/Volume"),
        "issue": text_at(work, "Journal/JournalIssue/Issue"),
        "pages": text_at(work, "Pagination/MedlinePgn"),
        "pmcid": text_at(element, "*/ArticleIdList/ArticleId[@IdType='pmc']"),
        "mesh": texts_at(element, "*/MeshHeadingList/MeshHeading/DescriptorName"),
    }


def _section(section: Element) -> str:
    label, text = section.get("Label", ""), all_text(section)
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text


def _name(person: Element) -> str:
    parts = (
        text_at(person, "ForeName", "Initials"),
        text_at(person, "LastName", "CollectiveName"),
        text_at(person, "Suffix"),
    )
    return " ".join(filter(None, parts))
