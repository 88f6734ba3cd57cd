"""Put the template, the styles, the scripts and the data into one file."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

import msgspec

from judge.model.report import Report
from judge.reports import wording
from judge.reports.html import summary
from judge.reports.html.payload import pack

_STYLES = ("theme.css", "page.css", "grid.css", "details.css", "plots.css")
# They are joined into one module, so each sees the others' names. Only the last one acts.
_SCRIPTS = (
    "elements.js",
    "results.js",
    "plots.js",
    "details.js",
    "grid.js",
    "keyboard.js",
    "filters.js",
    "main.js",
)


def render_html(report: Report) -> bytes:
    style = "\n".join(map(_asset, _STYLES))
    script = "\n".join(map(_asset, _SCRIPTS))
    page = Template(_asset("page.html")).substitute(
        policy=_content_security_policy(style, script),
        style=style,
        script=script,
        data=_embedded_json(report),
        outcome="passed" if report.ok else "failed",
        outcome_label="Passed" if report.ok else "Failed",
        outcome_mark="✓" if report.ok else "✗",
        conclusion=escape(wording.conclusion(report)),
        facts=summary.facts(report),
        findings=summary.findings(report),
        unexpected=summary.unexpected(report),
    )
    return page.encode()


def _asset(name: str) -> str:
    return (files("judge.reports.html") / "assets" / name).read_text(encoding="utf-8")


def _embedded_json(report: Report) -> str:
    # Without a `<`, no text can end the script element or open a comment in it.
    return msgspec.json.encode(pack(report)).decode().replace("<", r"\u003c")


def _content_security_policy(style: str, script: str) -> str:
    """Nothing loads, and only our own style and script apply."""
    return (
        f"default-src 'none'; style-src {_hash_source(style)}; script-src {_hash_source(script)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _hash_source(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
