"""Telling the user what was read of a draft, and which of its citations could not be."""

from pathlib import Path

from explorer.drafts.citations import typed_citations
from explorer.drafts.draft import Draft
from explorer.drafts.project import some_of
from explorer.drafts.text_kinds import word_count
from explorer.notices import notice

_FEW = 3  # beside citations that were read, so many that look typed may be chance


def report_reading(draft: Draft, bibliographies: list[Path], cited: int) -> None:
    """`cited` is the number of works that the draft cites and that have a record."""
    name_of = draft.project.name_of if draft.project else str
    files, lists = list(map(name_of, draft.files)), list(map(name_of, bibliographies))
    words = sum(word_count(passage.text) for passage in draft.passages)
    cited = cited or draft.reference_count or len(draft.keys or ())
    what = f"“{draft.title[:200]}”" if draft.title else "a draft without a title"
    text = f"Read {what}: {words:,} word{'s' * (words != 1)}{f' in {some_of(files)}' if files else ''}."
    if cited:
        text += f" It cites {cited:,} work{'s' * (cited != 1)}{f', from {some_of(lists)}' if lists else ''}."
    notice("draft_read", text, title=draft.title, files=files, bibliographies=lists, words=words, cited=cited)


def report_unread_citations(draft: Draft, *, has_works: bool, is_listed: bool) -> None:
    """`is_listed` if the user gave all that the draft cites. For typed citations, its reference list does as well."""
    unread = dict(draft.unread_citations)
    if not (unread or draft.references or is_listed):
        typed = typed_citations("\n".join(passage.text for passage in draft.passages))
        if has_works or draft.keys:  # numbers in brackets are then more likely to be mathematics
            typed = {form: count for form, count in typed.items() if form != "numbered" and count > _FEW}
        unread = {f"{form}, typed with no reference list": count for form, count in typed.items() if count}
    if is_listed:
        outcome = "The bibliography that you gave stands in."
    elif draft.references:
        outcome = "The titles in the draft's reference list stand in."
    else:
        outcome = "Works that are cited only so may be suggested."
    for form, count in unread.items():
        text = f"Cannot read {count:,} citation{'s' * (count != 1)} ({form}). {outcome}"
        notice("citations_unreadable", text, remedy="Pass the references as cited=.", form=form, count=count)
