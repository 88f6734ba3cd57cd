"""Create a workspace from the template beside this file, with the running judge as a wheel.

A workflow installs that wheel, so CI judges with the very version that the author has, and depends
on no package index or repository having it.
"""

import base64
import hashlib
import io
import zipfile
from importlib import metadata
from pathlib import Path

from judge.errors import UsageError
from judge.files.atomic import write_file
from judge.formats.pairs import files_under
from judge.spec.workspace import CONFIG_FILE
from judge.version import __version__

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


WHEEL_NAME = f"judge_harness-{__version__}-py3-none-any.whl"


def own_wheel() -> bytes:
    info = f"judge_harness-{__version__}.dist-info"
    package = Path(__file__).parents[1]
    files = {f"judge/{name}": path.read_bytes() for name, path in files_under(package)}
    installed = metadata.distribution("judge-harness")
    for name in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
        files[f"{info}/{name}"] = (installed.read_text(name) or "").encode()
    rows = [f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in files.items()]
    files[f"{info}/RECORD"] = "".join([*rows, f"{info}/RECORD,,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for name, content in files.items():
            # A bare ZipInfo has a fixed date, so the same judge always gives the same bytes.
            wheel.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
