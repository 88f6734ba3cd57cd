"""Choose the file at which a program of several files starts. It never guesses."""

import ast
import re
import warnings
from collections.abc import Collection, Mapping
from pathlib import PurePosixPath

from judge.display import listed
from judge.model.problem import Language
from judge.programs.files import NotAProgramError
from judge.programs.java import without_comments

_TEST = re.compile(
    r"(^|/)((__)?tests?(__)?/|test_[^/]*$|(conftest|setup|tests?)\.\w+$)"
    r"|([._](test|spec)|[a-z0-9]Tests?)\.\w+$"
)
_MAIN_FUNCTION = re.compile(r"(?<![\w.])[Mm]ain\s*\(|^main\s*(=|::)", re.MULTILINE)
_USE = re.compile(
    rb"^[ \t]*(?!//|#(?! *include))"
    rb"(?:\. |.{0,200}?\b(?:import|from|require\w*|source|include|mod|load|exec|run_\w+)\b)(.*)",
    re.MULTILINE,
)
_MAIN = ("main", "__main__")
_SOLUTION = ("solution", "sol")


class Entries:
    """The sources of one program, by name."""

    def __init__(self, texts: Mapping[str, bytes], language: Language) -> None:
        self._texts = texts
        self._is_script = any("{main}" in word for word in language.run)
        self._tests = {name for name in texts if is_test(name)}
        with_main = [name for name in texts if not self._is_script and has_main(texts[name])]
        self._goes_by_main_function = bool(with_main)
        able = with_main or [name for name in texts if not _only_defines(name, texts[name])]
        self._able = [name for name in able if name not in self._tests] or able or list(texts)
        self._uses = {
            name: set(re.findall(r"[\w-]+", b" ".join(_USE.findall(text)).decode(errors="replace")))
            for name, text in texts.items()
            if name in self._able or name not in self._tests
        }

    def choose(self, problem_id: str, folder_name: str) -> str:
        if len(fitting := self.candidates(problem_id, folder_name)) > 1:
            raise NotAProgramError(
                f"several programs could be meant: {listed(fitting)}; name the file to judge, "
                f"or leave just one called main{f' or {problem_id}' if problem_id else ''}"
            )
        return fitting[0]

    def candidates(self, problem_id: str, folder_name: str) -> list[str]:
        wanted = problem_id.lower()
        # As in p1/main.py beside p2/main.py.
        able = [name for name in self._able if wanted in name.lower().split("/")[:-1]] or self._able
        mains = _shallowest(named(able, _MAIN))
        chosen = [*mains, *_shallowest(named(able, {wanted} - set(_MAIN)))]
        chosen = chosen or named(able, (*_SOLUTION, folder_name.lower()))
        if not mains:
            # One that is named like the problem may still be only a part of another.
            users = [name for name in able if any(self._is_used(each, [name]) for each in chosen)]
            if users:
                return list(dict.fromkeys((*chosen, *users)))
        fitting = chosen or able
        others = chosen if mains else self._uses
        return [name for name in fitting if not self._is_used(name, others)] or fitting

    def apart_from(self, main: str) -> set[str]:
        """The sources that are no part of the program that starts at `main`."""
        apart = {*self._able, *self._tests} - {main}
        is_named_by_class = main.endswith(".java")
        if self._goes_by_main_function and not is_named_by_class:
            return {name for name in apart if has_main(self._texts[name]) or name in self._tests}
        pending = [main] if self._is_script else [name for name in self._texts if name not in apart]
        seen = set(pending)
        while pending:
            words = set(re.findall(r"[\w-]+", self._texts[pending.pop()].decode(errors="replace")))
            used = {name for name in self._texts if PurePosixPath(name).stem in words} - seen
            # Every Java program may have a class called Main.
            used -= set(named(used, _MAIN))
            pending += used
            seen |= used
        return apart - seen

    def unused(self) -> list[str]:
        """The sources that no other one imports; all of them, if they import each other."""
        names = list(self._texts)
        return [name for name in names if not self._is_used(name, self._uses)] or names

    def _is_used(self, name: str, by: Collection[str]) -> bool:
        stem = PurePosixPath(name).stem
        return not self._goes_by_main_function and any(
            other != name and stem in self._uses[other] for other in by
        )


def is_test(name: str) -> bool:
    return _TEST.search(name) is not None


def named(names: Collection[str], stems: Collection[str]) -> list[str]:
    return [name for name in names if PurePosixPath(name).stem.lower() in stems]


def _shallowest(names: list[str]) -> list[str]:
    return [name for name in names if "/" not in name] or names


def has_main(text: bytes) -> bool:
    return _MAIN_FUNCTION.search(without_comments(text.decode(errors="replace"))) is not None


def parsed_python(text: bytes) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _only_defines(name: str, text: bytes) -> bool:
    """Whether running this Python file would do nothing."""
    if PurePosixPath(name).name == "__init__.py":
        return True
    if not name.endswith(".py") or (module := parsed_python(text)) is None:
        return False
    if module.body and all(isinstance(each, ast.Import | ast.ImportFrom) for each in module.body):
        return False  # What it imports does the work.
    statements = (
        each for each in module.body if not isinstance(each, ast.FunctionDef | ast.ClassDef)
    )
    return not any(isinstance(node, ast.Call) for each in statements for node in ast.walk(each))
