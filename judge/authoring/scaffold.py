"""Create a workspace from the template beside this file."""

from pathlib import Path

from judge.errors import UsageError
from judge.files.atomic import write_file
from judge.loaders.pairs import files_under
from judge.loaders.workspace import CONFIG_FILE

_TEMPLATE = Path(__file__).with_name("template")


def create_workspace(folder: Path) -> tuple[list[str], list[str]]:
    """Returns the files that were created, and those of the user's that were kept instead."""
    for name in (CONFIG_FILE, "problems/sum", "solutions/sum"):
        if (folder / name).exists():
            raise UsageError(f"{folder / name} exists already; nothing was changed")
    created: list[str] = []
    kept: list[str] = []
    for name, source in files_under(_TEMPLATE):
        # Packaging tools treat hidden files specially, so the template spells the dot out.
        target = folder / name.replace("dot-", ".")
        (kept if target.exists() else created).append(str(target))
        if not target.exists():
            write_file(target, source.read_bytes())
    return created, kept
