"""The changes that a user makes by hand."""

from typing import Annotated, Literal

import typer

from explorer.cli.options import Id, Ids, IndexName, ReportFormat, open_index
from explorer.cli.output import savable
from explorer.cli.terminal import show, show_json
from explorer.cli.whole_paper import print_changed, whole_paper


@savable
def remove(ids: Ids, index: IndexName = None, output: ReportFormat = "table") -> None:
    """Remove papers from an index. undo brings them back."""
    with open_index(index, samples=False) as papers:
        print_changed("Removed", papers.remove(ids), output)


@savable
def mark(
    ids: Ids,
    as_: Annotated[
        Literal["liked", "disliked", "seen", "none"], typer.Option("--as", case_sensitive=False, help="The mark.")
    ],
    index: IndexName = None,
    output: ReportFormat = "table",
) -> None:
    """Remember what you think of papers. recommend learns from it."""
    with open_index(index) as papers:
        print_changed("Unmarked" if as_ == "none" else f"Marked as {as_}", papers.mark(ids, as_), output)


@savable
def collect(
    name: Annotated[str, typer.Argument(metavar="NAME", help="The collection. It is made if it is new.")],
    ids: Ids,
    remove: Annotated[bool, typer.Option("--remove", help="Take the papers out of it instead.")] = False,
    index: IndexName = None,
    output: ReportFormat = "table",
) -> None:
    """Put papers in a named collection, such as a chapter or a review."""
    with open_index(index) as papers:
        print_changed(f"{'Out of' if remove else 'In'} {name}", papers.collect(name, ids, remove=remove), output)


@savable
def edit(
    paper_id: Id,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The title.")] = None,
    abstract: Annotated[str | None, typer.Option(metavar="TEXT", help="The abstract.")] = None,
    author: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Repeat it for each author.")] = None,
    year: Annotated[str | None, typer.Option("--year", metavar="YEAR", help="The year of publication.")] = None,
    venue: Annotated[str | None, typer.Option(metavar="NAME", help="The journal or conference.")] = None,
    doi: Annotated[str | None, typer.Option("--doi", metavar="DOI", help="The DOI.")] = None,
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="Where it can be read.")] = None,
    note: Annotated[str | None, typer.Option(metavar="TEXT", help="Your own note on it.")] = None,
    index: IndexName = None,
    output: ReportFormat = "table",
) -> None:
    """Correct a paper, or write a note on it. Empty text empties a field. Edits outlive adding it again."""
    with open_index(index) as papers:
        paper = papers.edit(
            paper_id,
            title=title,
            abstract=abstract,
            author=author or None,
            year=year,
            venue=venue,
            doi=doi,
            url=url,
            note=note,
        )
    if output == "json":
        show_json(paper.to_dict())
    else:
        show(whole_paper(paper))
