"""PubMed's XML."""

from xml.etree.ElementTree import Element

from explorer.formats.records.columns import EXACT
from explorer.formats.records.dates import as_date
from explorer.formats.records.fields import to_paper
from explorer.formats.records.references import identifiers_in
from explorer.formats.source import Row
from explorer.formats.xml.elements import all_text, text_at, texts_at
from explorer.paper import Paper

_DATES = ("Journal/JournalIssue/PubDate", "ArticleDate", "Book/PubDate")


def article_to_paper(element: Element) -> Paper:
    """The paper in a PubmedArticle or PubmedBookArticle."""
    return to_paper(article_to_row(element))


def article_to_row(element: Element) -> Row:
    # Paths are exact, because an article's references and comments have ids and titles too.
    work = next((found for path in ("*/Article", "BookDocument") if (found := element.find(path)) is not None), element)
    pmid = text_at(element, "*/PMID")
    sections = work.findall("Abstract/AbstractText") or element.findall("*/OtherAbstract[1]/AbstractText")
    return {
        **EXACT,
        "pmid": pmid,
        "url": pmid and f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/",
        "title": text_at(work, "ArticleTitle", "VernacularTitle", "Book/BookTitle"),
        "abstract": [*map(all_text, sections[:1]), *map(_section, sections[1:])],
        "authors": _authors(work, "AuthorList") or _book_authors(work),
        "year": _date(work),
        "venue": text_at(work, "Journal/Title", "Journal/ISOAbbreviation", "Book/BookTitle"),
        "doi": text_at(element, "*/ArticleIdList/ArticleId[@IdType='doi']", "*/Article/ELocationID[@EIdType='doi']"),
        "keywords": texts_at(element, "*/KeywordList/Keyword"),
        "volume": text_at(work, "Journal/JournalIssue/Volume"),
        "issue": text_at(work, "Journal/JournalIssue/Issue"),
        "pages": text_at(work, "Pagination/MedlinePgn"),
        "pmcid": text_at(element, "*/ArticleIdList/ArticleId[@IdType='pmc']"),
        "mesh": texts_at(element, "*/MeshHeadingList/MeshHeading/DescriptorName"),
        "references": _references(element),
        "publication type": "; ".join(texts_at(work, ".//PublicationType")),
        "citation": _book_details(work),
        "edition": text_at(work, "Book/Edition"),
        "isbn": "; ".join(texts_at(work, "Book/Isbn")),
        "publisher": text_at(work, "Book/Publisher/PublisherName"),
    }


def _section(section: Element) -> str:
    """A later part of an abstract, with the label that sets it off from the one before."""
    label, text = section.get("Label", ""), all_text(section)
    return f"{label}: {text}" if text and label not in ("", "UNLABELLED") else text


def _date(work: Element) -> str:
    """The issue's date, as citations give it. The day that it went online serves only where there is no other."""
    return next((date for path in _DATES if (date := as_date(texts_at(work, f"{path}[1]/*")))), "")


def _authors(work: Element, path: str, *, editors: bool = False) -> list[Row]:
    return [
        {
            "family": text_at(person, "LastName", "CollectiveName"),
            "given": text_at(person, "ForeName", "Initials"),
            "suffix": text_at(person, "Suffix"),
        }
        for group in work.iterfind(path)
        if (group.get("Type") == "editors") == editors
        for person in group
        if person.get("ValidYN") != "N"  # a misspelling, which stands beside its correction
    ] + [{"literal": "others"}] * (not editors and work.find(f"{path}[@CompleteYN='N']") is not None)


def _book_details(work: Element) -> Row:
    if work.find("Book") is None:
        return {}
    return {
        "type": "chapter" if text_at(work, "ArticleTitle") else "book",
        "editor": _authors(work, "Book/AuthorList", editors=True),
        "collection-title": text_at(work, "Book/CollectionTitle"),
        "publisher-place": text_at(work, "Book/Publisher/PublisherLocation"),
    }


def _book_authors(work: Element) -> list[Row]:
    """The people, and then the bodies for which they wrote, in the order of NLM's citations."""
    return sorted(_authors(work, "Book/AuthorList"), key=lambda author: not author.get("given"))


def _references(article: Element) -> list[str]:
    """One id for each. Older files list them among the comments."""
    found = [f"pmid:{pmid}" for pmid in texts_at(article, "*/*/CommentsCorrections[@RefType='Cites']/PMID")]
    for reference in article.iter("Reference"):
        pmid, doi = (text_at(reference, f"ArticleIdList/ArticleId[@IdType='{kind}']") for kind in ("pubmed", "doi"))
        found += [f"pmid:{pmid}"] if pmid else identifiers_in(doi or text_at(reference, "Citation"))[:1]
    return found
