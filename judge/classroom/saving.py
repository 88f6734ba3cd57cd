"""Write the marks over those of an earlier run, without losing what a teacher has edited."""

import contextlib
import itertools
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from judge.display import listed
from judge.files.atomic import locked, write_file
from judge.files.cache import blob_at

# The name and the digest of each file that was written.
_RECORD = ".written.json"


def save_marks(out: Path, files: Iterable[tuple[str, bytes]]) -> Iterator[str]:
    """Each name is relative to `out`. Yields warnings."""
    with locked(out):
        _remove_unedited(out)
        written, moved = {}, []
        for name, content in files:
            if (path := out / name).is_file():
                moved.append(_move_aside(path, out / "edited"))
            write_file(path, content)
            written[name] = blob_at(path).digest
        write_file(out / _RECORD, msgspec.json.encode(written))
    if moved:
        yield f"these were edited, and have moved to {out / 'edited'}: {listed(moved)}"
    left = (path.name for path in sorted(out.glob("feedback/*.md")))
    if others := [name for name in left if f"feedback/{name}" not in written]:
        yield f"{out / 'feedback'} also holds, not from this run: {listed(others)}"


def _remove_unedited(out: Path) -> None:
    earlier = {}
    with contextlib.suppress(FileNotFoundError, msgspec.DecodeError):
        earlier = msgspec.json.decode((out / _RECORD).read_bytes(), type=dict[str, str])
    for path in (*out.glob("*"), *out.glob("feedback/*")):
        digest = earlier.get(str(path.relative_to(out)))
        if digest and path.is_file() and digest == blob_at(path).digest:
            path.unlink()


def _move_aside(path: Path, folder: Path) -> str:
    folder.mkdir(exist_ok=True)
    names = (f"{path.stem}-{number}{path.suffix}" for number in itertools.count(1))
    return path.rename(next(folder / name for name in names if not (folder / name).exists())).name
