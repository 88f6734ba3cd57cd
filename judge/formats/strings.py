"""A problem that is given as strings, and is in no files."""

import functools
import json
import os
import reprlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from judge.errors import UsageError
from judge.files.places import cache_folder
from judge.files.text import clean_text
from judge.formats.native.referees import comparison
from judge.model.case import Case
from judge.model.language import Language
from judge.model.limits import DEFAULT_LIMITS
from judge.model.problem import Origin, Problem, Rules, Workspace
from judge.model.program import Harness
from judge.spec.document import Document, Keys, parse
from judge.spec.keys import CheckerSpec, ProblemSpec
from judge.spec.languages import load_languages
from judge.spec.workspace import limits_over

_ID = "problem"


class _Arguments(Document):
    """They are read as the keys of `problem.yaml` are."""

    def __init__(self, keys: Mapping[str, object]) -> None:
        self.name = "make_problem"
        stated = {key: value for key, value in keys.items() if value is not None}
        self.root = parse(json.dumps(stated, default=str), self.name)

    def remark(self, keys: Keys, text: str, *, line_within: int = 0) -> str:
        return f"{self.name}: {'.'.join(map(str, keys))}: {text}"


def problem_of(pairs: Iterable[object], keys: Mapping[str, object]) -> Problem:
    document = _Arguments(keys)
    spec = document.read(ProblemSpec)
    checker = spec.checker
    if isinstance(checker, CheckerSpec) and (checker.run or checker.type in ("testlib", "icpc")):
        raise document.error(("checker",), "a checker program needs a folder; use load_problem")
    folder = nowhere()
    cases: list[Case] = []
    texts: dict[Path, bytes] = {}
    for number, pair in enumerate(pairs, 1):
        match pair:
            case (str() | bytes() as given, str() | bytes() as answer):
                paths = (folder / f"{number}.in", folder / f"{number}.out")
                texts.update(zip(paths, map(clean_text, (given, answer)), strict=True))
                cases.append(Case(str(number), *paths))
            case _:
                cause = f"expected two strings, an input and its answer; got {reprlib.repr(pair)}"
                raise UsageError(f"{document.name}: case {number}: {cause}")
    if not cases:
        raise UsageError(f"{document.name}: no cases")
    return Problem(
        id=_ID,
        title=_ID,
        folder=folder,
        workspace=default_workspace(),
        limits=limits_over(DEFAULT_LIMITS, spec),
        cases=tuple(cases),
        origin=Origin(texts=texts),
        rules=Rules(
            comparison=comparison(spec, document),
            harness=Harness(function=str(spec.function or "")),
        ),
    )


def nowhere() -> Path:
    """A folder that never exists, for the paths that only name a text."""
    return cache_folder() / "strings"


def default_workspace() -> Workspace:
    """No `judge.yaml` bears on it."""
    return Workspace(Path.cwd(), DEFAULT_LIMITS, _built_in_languages())


@functools.cache
def _built_in_languages() -> dict[str, Language]:
    return load_languages({}, Document(Path(os.devnull)))
