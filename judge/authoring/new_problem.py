"""Create a problem's folder, whole or not at all."""

import os
import re
import shutil
from pathlib import Path

from judge.authoring.statement.reading import Statement
from judge.authoring.statement.spec_text import spec_text
from judge.errors import UsageError
from judge.files.atomic import partial_path
from judge.files.names import is_litter
from judge.files.text import shown
from judge.loaders.workspace import SPEC_FILE


def blank_statement(problem_id: str) -> Statement:
    return Statement(f"# {problem_id}\n\nDescribe the task.\n\n## Input\n\n## Output\n")


def vacant_folder(root: Path, problem_id: str) -> Path:
    """Where the problem will go. Refuses a bad id, and one that is taken."""
    # Sixty letters fit in a file name in any script.
    if not re.fullmatch(r"\w[\w.+-]{0,59}", problem_id) or is_litter(problem_id):
        raise UsageError(
            f"'{problem_id}' is not a plain name; use up to 60 letters, digits, '-' and '_'"
        )
    folder = root / "problems" / problem_id
    if os.path.lexists(folder):
        raise UsageError(f"{shown(folder)} exists already; nothing was changed")
    return folder


def create_problem(root: Path, problem_id: str, statement: Statement) -> None:
    folder = vacant_folder(root, problem_id)
    files = {"statement.md": statement.markdown, SPEC_FILE: spec_text(statement, problem_id)}
    for number, sample in enumerate(statement.samples, 1):
        files |= {f"samples/{number}.in": sample.given, f"samples/{number}.out": sample.answer}
    partial = partial_path(folder.parent)
    try:
        (partial / "samples").mkdir(parents=True)
        for name, text in files.items():
            (partial / name).write_bytes(text.encode())
        (root / "solutions" / problem_id).mkdir(parents=True, exist_ok=True)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
