"""The keys that put something around a solution: `driver`, `function` and `ignore_prompts`."""

import re
from pathlib import Path

from judge.errors import did_you_mean
from judge.files.names import children
from judge.model.problem import Driver, Harness, Language, Workspace
from judge.spec.document import Document
from judge.spec.keys import ProblemSpec

_DRIVEN_LANGUAGES = ("python", "c", "cpp", "java")
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import|import +([\w., ]+))", re.MULTILINE)


def load_harness(
    spec: ProblemSpec, folder: Path, document: Document, workspace: Workspace
) -> Harness:
    for key in ("driver", "interactor", "files") if spec.function else ():
        if getattr(spec, key):
            cause = f"the judge calls the function itself, so '{key}' cannot go with it"
            raise document.error(("function",), cause)
    drivers = {}
    for name, file_name in spec.driver.items():
        keys, path = ("driver", name), folder / file_name
        if name not in _DRIVEN_LANGUAGES:
            cause = f"no driver can be in '{name}'{did_you_mean(name, _DRIVEN_LANGUAGES)}"
            raise document.error(keys, cause)
        if not path.is_file():
            hint = did_you_mean(file_name, (each.name for each in children(folder)))
            raise document.error(keys, f"'{file_name}' is not a file in the problem's folder{hint}")
        language = workspace.languages[name]
        if path.suffix not in language.extensions or _is_the_solutions(path):
            example = f"Driver{language.extensions[0]}"
            raise document.error(keys, f"'{file_name}' needs a name such as {example}")
        drivers[name] = Driver({each.name: each for each in _files_of(path, language)}, path.name)
    if "python" in drivers:
        drivers["pypy"] = drivers["python"]
    return Harness(drivers, function=str(spec.function or ""), ignore_prompts=spec.ignore_prompts)


def _is_the_solutions(path: Path) -> bool:
    """A template for students may lie beside the driver."""
    return path.stem.lower() == "solution"


def _files_of(driver: Path, language: Language) -> list[Path]:
    """With the headers beside it, or else the modules or classes there that it uses."""
    beside = [path for path in children(driver.parent) if path.is_file()]
    if language.headers:
        return [driver, *(path for path in beside if path.suffix in language.headers)]
    modules = [p for p in beside if p.suffix == driver.suffix and not _is_the_solutions(p)]
    files = [driver]
    for user in files:
        text = user.read_text(errors="replace")
        if language.name == "python":
            text = " ".join(map("".join, _IMPORT.findall(text)))
        words = set(re.findall(r"\w+", text))
        files += [path for path in modules if path.stem in words and path not in files]
    return files
