"""The keys that put something around a solution: `driver`, `function` and `ignore_prompts`."""

import os
from pathlib import Path

from judge.errors import did_you_mean
from judge.files.names import children
from judge.model.language import Language
from judge.model.problem import Workspace
from judge.model.program import Driver, Harness
from judge.sources.graph import files_imported_by
from judge.spec.document import Document
from judge.spec.keys import ProblemSpec

_DRIVEN_LANGUAGES = ("python", "c", "cpp", "java")
# A template for students may lie beside the driver, under this name.
_TEMPLATE = "solution"


def load_harness(
    spec: ProblemSpec, folder: Path, document: Document, workspace: Workspace
) -> Harness:
    for key in ("driver", "interactor", "files"):
        if spec.function and getattr(spec, key):
            cause = f"the judge calls the function itself, so '{key}' cannot go with it"
            raise document.error(("function",), cause)
    drivers = {}
    for name, file_name in spec.driver.items():
        keys, path = ("driver", name), Path(os.path.normpath(folder / file_name))
        if name not in _DRIVEN_LANGUAGES:
            cause = f"no driver can be in '{name}'{did_you_mean(name, _DRIVEN_LANGUAGES)}"
            raise document.error(keys, cause)
        if not path.is_file():
            hint = did_you_mean(file_name, (path.name for path in children(folder)))
            raise document.error(keys, f"'{file_name}' is not a file in the problem's folder{hint}")
        language = workspace.languages[name]
        if path.suffix not in language.extensions or path.stem.lower() == _TEMPLATE:
            example = f"Driver{language.extensions[0]}"
            raise document.error(keys, f"'{file_name}' needs a name such as {example}")
        drivers[name] = Driver(_files_of(path, language), path.name)
    return Harness(drivers, function=str(spec.function or ""), ignore_prompts=spec.ignore_prompts)


def _files_of(driver: Path, language: Language) -> dict[str, Path]:
    """With what it imports, and with the headers beside it, which a solution may include."""
    paths = files_imported_by(driver, language, but=[_TEMPLATE])
    paths += (path for path in children(driver.parent) if path.suffix in language.headers)
    return {str(path.relative_to(driver.parent)): path for path in paths if path.is_file()}
