"""The built-in languages, with what a workspace adds or overrides."""

import re
from pathlib import Path
from typing import Any

import msgspec

from judge.errors import did_you_mean
from judge.loaders.document import Document
from judge.loaders.scalars import CommandLine, Scalar
from judge.loaders.spec import LanguageSpec
from judge.model.language import PLACEHOLDERS, Language


def load_languages(overrides: dict[str, LanguageSpec], document: Document) -> dict[str, Language]:
    """The workspace's own come first, so that they win an extension from a built-in one."""
    specs = Document(Path(__file__).with_suffix(".yaml")).read(dict[str, LanguageSpec])
    built_in = {name: _stated(spec) for name, spec in specs.items()}
    merged: dict[str, dict[str, Any]] = {}
    for name, spec in overrides.items():
        base, own = built_in.get(name, {}), _stated(spec)
        if not base and not {"extensions", "run"} <= own.keys():
            hint = did_you_mean(name, built_in).removeprefix(";")
            cause = f"a new language needs 'extensions' and 'run'; to change a built-in one,{hint}"
            raise document.error(("languages", name), cause)
        _check_placeholders(name, spec, document)
        env = base.get("env", {}) | own.get("env", {})
        merged[name] = base | own | {"env": env, "stated": own}
    merged |= {name: keys for name, keys in built_in.items() if name not in merged}
    return {name: Language(name=name, **keys) for name, keys in merged.items()}


def _stated(spec: LanguageSpec) -> dict[str, Any]:
    stated = msgspec.structs.asdict(spec)
    for key in ("extensions", "headers"):
        stated[key] = stated[key] and ["." + suffix.lstrip("*.") for suffix in stated[key]]
    return {key: _plain(value) for key, value in stated.items() if value is not None}


def _plain(value: object) -> object:
    if isinstance(value, CommandLine):
        return value.words()
    if isinstance(value, Scalar):
        return float(value) if isinstance(value, float) else str(value)
    return tuple(value) if isinstance(value, list) else value


def _check_placeholders(name: str, spec: LanguageSpec, document: Document) -> None:
    for key, command in (("run", spec.run), ("build", spec.build)):
        for placeholder in re.findall(r"(?<!\$)\{(\w+)\}", command or ""):
            if placeholder not in PLACEHOLDERS:
                hint = did_you_mean(placeholder, PLACEHOLDERS)
                cause = f"unknown placeholder {{{placeholder}}}{hint}"
                raise document.error(("languages", name, key), cause)
