"""The solutions in `solutions/<id>/`, and what each is expected to get."""

from fnmatch import fnmatchcase
from pathlib import Path

from judge.errors import did_you_mean
from judge.files.names import children
from judge.files.text import shown
from judge.loaders.document import Document
from judge.loaders.spec import ExpectationSpec, ProblemSpec
from judge.model.language import language_of
from judge.model.problem import Program, Solution, Workspace
from judge.model.verdict import Expectation, Verdict

_NOT_PROGRAMS = (".md", ".rst", ".txt", ".pdf", ".yaml", ".yml", ".json", ".toml", ".in", ".out")


def load_solutions(
    folder: Path, spec: ProblemSpec, document: Document, workspace: Workspace, warnings: list[str]
) -> tuple[Solution, ...]:
    paths = programs_in(folder, workspace, warnings)
    names = [path.name for path in paths]
    for pattern in spec.solutions:
        if pattern.rstrip("/") not in names and not set(pattern) & set("*?["):
            cause = f"no such solution{did_you_mean(pattern, names)}"
            warnings.append(document.remark(("solutions", pattern), cause))
    return tuple(
        Solution(shown(path, workspace.root), Program(path), _expectation(path.name, spec))
        for path in paths
    )


def programs_in(folder: Path, workspace: Workspace, warnings: list[str]) -> list[Path]:
    """The entries that are programs. A file that may be one in an unknown language is warned of."""
    languages = workspace.languages
    headers = {suffix for language in languages.values() for suffix in language.headers}
    found = []
    for path in children(folder):
        if path.is_dir() and not path.is_symlink():
            if any(language_of(each.name, languages) for each in path.rglob("*")):
                found.append(path)
        elif language_of(path.name, languages):
            found.append(path)
        elif path.suffix and path.suffix.lower() not in (*_NOT_PROGRAMS, *headers):
            warnings.append(
                f"{shown(path)}: not judged: no language has the extension {path.suffix}"
            )
    return found


def _expectation(name: str, spec: ProblemSpec) -> Expectation:
    """A solution's own name wins over a glob, and an earlier glob over a later one."""
    exact = (pattern for pattern in spec.solutions if pattern.rstrip("/") == name)
    globs = (pattern for pattern in spec.solutions if fnmatchcase(name, pattern))
    pattern = next(exact, None) or next(globs, None)
    if pattern is None:
        return Expectation()
    stated = spec.solutions[pattern]
    if not isinstance(stated, ExpectationSpec):
        stated = ExpectationSpec(verdict=stated)
    verdicts = [stated.verdict] if isinstance(stated.verdict, str) else stated.verdict or []
    if stated.score is None:
        return Expectation(tuple(map(Verdict, verdicts or ["AC"])))
    return Expectation(tuple(map(Verdict, verdicts)), (float(stated.score), float(stated.score)))
