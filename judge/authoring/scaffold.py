"""Create a workspace from the template beside this file."""

from pathlib import Path

from judge.authoring.own_wheel import WHEEL_NAME, own_wheel
from judge.errors import UsageError
from judge.files.atomic import write_file
from judge.loaders.pairs import files_under
from judge.loaders.workspace import CONFIG_FILE

_TEMPLATE = Path(__file__).with_name("template")
_ACTION = ".github/actions/judge"

# The files that were written, and those of the user's that were kept instead.
Changes = tuple[list[str], list[str]]


def create_workspace(folder: Path) -> Changes:
    for name in (CONFIG_FILE, "problems/sum", "solutions/sum"):
        if (folder / name).exists():
            raise UsageError(
                f"{folder / name} exists already; 'judge init --ci' adds only a workflow"
            )
    return _write(folder, _template())


def set_up_ci(folder: Path) -> Changes:
    """The action and the wheel beside it are the judge's own, so they are replaced."""
    for old in (folder / _ACTION).glob("judge_harness-*.whl"):
        old.unlink()
    (folder / _ACTION / "action.yml").unlink(missing_ok=True)
    return _write(folder, {k: v for k, v in _template().items() if k.startswith(".github/")})


def _template() -> dict[str, bytes]:
    # Packaging tools treat hidden files specially, so the template spells the dot out.
    files = {name.replace("dot-", "."): path.read_bytes() for name, path in files_under(_TEMPLATE)}
    return files | {f"{_ACTION}/{WHEEL_NAME}": own_wheel()}


def _write(folder: Path, files: dict[str, bytes]) -> Changes:
    written: list[str] = []
    kept: list[str] = []
    for name, content in files.items():
        if (folder / name).exists():
            kept.append(str(folder / name))
        else:
            write_file(folder / name, content)
            written.append(str(folder / name))
    return written, kept
