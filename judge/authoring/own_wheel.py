"""The running judge, packed as a wheel.

A workflow installs this copy, so CI judges with the very version that the author has, and depends
on no package index or repository having it.
"""

import base64
import hashlib
import io
import zipfile
from importlib import metadata
from pathlib import Path

from judge.loaders.pairs import files_under
from judge.version import __version__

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
