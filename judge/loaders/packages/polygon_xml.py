"""Read a Polygon package's `problem.xml`, within bounds."""

import math
import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from judge.display import MIB
from judge.errors import UsageError
from judge.files.text import read_text, shown

MAX_XML_BYTES = 8 * MIB


class Descriptor:
    def __init__(self, path: Path) -> None:
        self.name = shown(path)
        text = read_text(path, MAX_XML_BYTES)
        # Entities, which can expand without bound or name other files, need a DOCTYPE.
        if "<!DOCTYPE" in text:
            raise self.error("a DOCTYPE is not allowed")
        try:
            self.root = ElementTree.fromstring(text.lstrip())
        except ElementTree.ParseError as error:
            raise self.error(f"not valid XML: {error}") from None

    def error(self, cause: str) -> UsageError:
        return UsageError(f"{self.name}: {cause}")

    def text(self, element: Element, tag: str) -> str:
        if not (text := (element.findtext(tag) or "").strip()):
            raise self.error(f"<{tag}> is missing")
        return text

    def number(self, text: str, what: str, least: float = 0) -> float:
        try:
            number = float(text)
        except ValueError:
            number = math.nan
        if not least <= number <= 2**40:
            raise self.error(f"{what} must be a number of at least {least:g}, got '{text}'")
        return number

    def numbered(self, pattern: str, number: int) -> str:
        """A path from a printf pattern such as `tests/%02d`."""
        if not re.fullmatch(r"[^%]*%0?\d?d[^%]*", pattern):
            raise self.error(f"cannot use the path pattern '{pattern}'")
        return pattern % number
