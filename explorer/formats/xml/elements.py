"""The text in XML elements, including that inside children such as <i> and <style>."""

from xml.etree.ElementTree import Element


def all_text(element: Element) -> str:
    """A superscript keeps its tags, so that cleaning can tell an exponent from the number before it."""
    return _text(element).strip()


def _text(element: Element) -> str:
    tag, parts = element.tag.rpartition("}")[2], [_text(child) + (child.tail or "") for child in element]
    if tag in ("msup", "mfrac") and len(parts) == 2:  # MathML
        return f"{parts[0].strip()}{'^' if tag == 'msup' else '/'}{parts[1].strip()}"
    text = (element.text or "") + "".join(parts)
    return f"<sup>{text}</sup>" if tag == "sup" or "superscript" in element.get("face", "") else text


def texts_at(element: Element, path: str) -> list[str]:
    return list(filter(None, map(all_text, element.iterfind(path))))


def text_at(element: Element, *paths: str) -> str:
    """The first text that any of the paths leads to."""
    return next((text for path in paths for text in texts_at(element, path)), "")
