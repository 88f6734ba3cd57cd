"""TeX as inline SVG.

MathML would be smaller, but WeasyPrint does not typeset it, and a browser on a machine with no
font for mathematics sets a subscript on the baseline.
"""

import re
from functools import lru_cache
from html import escape, unescape
from itertools import groupby, pairwise
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element
from ziamath.config import config
from ziamath.zmath import Math, loadedfonts

_LONGEST = 2000
_UNITS_PER_EM = 24
_COMMAND = re.compile(r"\\[A-Za-z]+")
_CHARACTER = re.compile(r"&#x[0-9A-Fa-f]+;")
_ESCAPE = re.compile(r"\\([#$%&_{}])")
_BEFORE_A_SIGN = frozenset("=≠<>≤≥≦≧([{,")

# Plain paths, since the ids of shared glyphs would recur all over a page.
config.svg2 = False
config.precision = 2


class FormulaError(Exception):
    """It cannot be typeset. The message says why."""


@lru_cache(maxsize=1024)
def typeset(source: str, *, is_display: bool) -> str:
    if len(source) > _LONGEST:
        raise FormulaError(f"it is longer than {_LONGEST:,} characters")
    try:
        html = _pictures_and_words(_mathml(source, is_display))
    except FormulaError:
        raise
    except Exception as error:
        # The errors of these libraries have no base class, and most have no message.
        raise FormulaError(f"it is not valid TeX ({type(error).__name__})") from None
    return f'<span role="math" aria-label="{escape(source)}">{html}</span>'


def _mathml(source: str, is_display: bool) -> Element:
    # The converter knows these by their other names alone.
    source = source.replace("{aligned}", "{align*}").replace(r"\not=", r"\ne ")
    math = convert_to_element(source, display="block" if is_display else "inline")
    for element in math.iter():
        if unknown := _COMMAND.search(element.text or ""):
            raise FormulaError(f"{unknown[0]} is not a known command")
        text = _ESCAPE.sub(r"\1", element.text or "")
        element.text = _CHARACTER.sub(lambda found: unescape(found[0]), text)
        if element.text == "mod" and element.tag == "mo":
            element.attrib |= {"lspace": "0.3em", "rspace": "0.3em"}
    for before, element in pairwise(math[0]):
        if element.text == "−" and before.text in _BEFORE_A_SIGN:
            element.attrib |= {"lspace": "0em", "rspace": "0em"}
    return math


def _pictures_and_words(math: Element) -> str:
    """Line breaks, and words in a script that the font lacks, are HTML between pictures."""
    html = ""
    for is_drawable, run in groupby(math[0], _is_drawable):
        part = Element("math", display=math.attrib["display"])
        part.extend(run)
        if is_drawable:
            html += _picture(part)
        elif any(len(element) for element in part):
            raise FormulaError("the font for formulas lacks some of its characters")
        else:
            html += "".join(escape(element.text or "") or "<br>" for element in part)
    return html


def _is_drawable(element: Element) -> bool:
    if element.get("linebreak"):
        return False
    font = loadedfonts["default"]
    return all(
        letter.isspace() or font.glyphindex(letter) for letter in "".join(element.itertext())
    )


def _picture(math: Element) -> str:
    svg = Math(math, size=_UNITS_PER_EM).svgxml()
    box = svg.attrib["viewBox"]
    # The baseline is at y = 0.
    _, top, width, height = (float(number) / _UNITS_PER_EM for number in box.split())
    style = f"width:{width:.3f}em;height:{height:.3f}em;vertical-align:{-top - height:.3f}em"
    svg.attrib = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": box, "style": style}
    return tostring(svg, encoding="unicode")
