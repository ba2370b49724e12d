"""The text in XML elements, including that inside children such as <i> and <style>."""

from xml.etree.ElementTree import Element


def all_text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def texts_at(element: Element, path: str) -> list[str]:
    return list(filter(None, map(all_text, element.iterfind(path))))


def text_at(element: Element, *paths: str) -> str:
    """The first text that any of the paths leads to."""
    return next((text for path in paths for text in texts_at(element, path)), "")
