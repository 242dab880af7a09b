"""Read the XML inside a zipped workbook, one element at a time."""

import io
from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree

Element: TypeAlias = Any
"""An element of lxml, which declares no types."""


def elements(content: bytes, *names: str) -> Iterator[Element]:
    """Yield each element with one of these names, in any namespace, and then free it."""
    tags = [f"{{*}}{name}" for name in names]
    parser = etree.iterparse(io.BytesIO(content), tag=tags, resolve_entities=False, huge_tree=True)
    for _, element in parser:
        yield element
        element.clear()
        while element.getprevious() is not None:
            del element.getparent()[0]


def root(content: bytes) -> Element:
    """Return the whole tree of a small part."""
    return etree.fromstring(content, etree.XMLParser(resolve_entities=False))


def name_of(element: Element) -> str:
    """Return an element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def attributes(element: Element) -> dict[str, str]:
    """Return an element's attributes by their names without namespace. The first of a name wins."""
    return {name.rpartition("}")[2]: value for name, value in reversed(element.items())}
