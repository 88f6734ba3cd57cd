"""Submissions as a course's site packs them."""

import io
import zipfile

from tests.support.rosters import rows_of


def zipped(contents):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return packed.getvalue()


def write_files(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def gradebook(ws):
    return {name: rest for name, *rest in rows_of(ws.root / "out/gradebook.csv")}


def marks(ws):
    """Each student's, without the total, joined by commas."""
    rows = rows_of(ws.root / "out/gradebook.csv")
    return {row[0]: ",".join(row[2:-2]) for row in rows[1:]}
