"""The user's cache folder, and files known by their content."""

import hashlib
import io
import os
import sys
from collections.abc import Iterable
from pathlib import Path

import msgspec

from judge.files.atomic import partial_path
from judge.files.text import BYTE_ORDER_MARKS, CHUNK_BYTES, chunks, clean_chunks
from judge.model.job import Blob

NOTHING = Blob(hashlib.sha256().hexdigest(), os.devnull)


def cache_folder() -> Path:
    if chosen := os.environ.get("JUDGE_CACHE_DIR"):
        return Path(chosen).expanduser().resolve()
    usual = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    return Path(os.environ.get("XDG_CACHE_HOME") or usual, "judge").expanduser().resolve()


def fingerprint(*parts: object) -> str:
    """A digest of plain data, in which a file counts by its content and not by its place."""
    encoded = msgspec.msgpack.encode(parts, enc_hook=_identity, order="deterministic")
    return hashlib.sha256(encoded).hexdigest()


def _identity(value: object) -> bytes:
    return value.digest.encode() if isinstance(value, Blob) else os.fsencode(str(value))


def blob_at(path: Path) -> Blob:
    """The file exactly as it is."""
    with path.open("rb") as file:
        return Blob(hashlib.file_digest(file, "sha256").hexdigest(), str(path))


def write_partial(folder: Path, content: Iterable[bytes]) -> Blob:
    """Write `content` under a temporary name, for the caller to move into place."""
    folder.mkdir(parents=True, exist_ok=True)
    path = partial_path(folder)
    digest = hashlib.sha256()
    try:
        with path.open("wb") as file:
            for chunk in content:
                digest.update(chunk)
                file.write(chunk)
    except BaseException:
        path.unlink(missing_ok=True)
        raise
    return Blob(digest.hexdigest(), str(path))


class Cache:
    def __init__(self, root: Path | None = None) -> None:
        self.root = root or cache_folder()

    def blob_path(self, digest: str) -> Path:
        return self.root / "blobs" / digest

    def store(self, content: Iterable[bytes]) -> Blob:
        partial = write_partial(self.root / "blobs", content)
        os.replace(partial.path, path := self.blob_path(partial.digest))
        return Blob(partial.digest, str(path))

    def text(self, path: Path) -> Blob:
        """The file itself if it is clean text, or else a cleaned copy in the cache."""
        digest = hashlib.sha256()
        with io.FileIO(path) as file:
            chunk = file.read(CHUNK_BYTES // 16)
            marked = chunk.startswith(BYTE_ORDER_MARKS)
            while chunk and not marked and b"\r" not in chunk:
                digest.update(chunk)
                chunk = file.read(CHUNK_BYTES // 16)
        if not chunk:
            return Blob(digest.hexdigest(), str(path))
        with path.open("rb") as file:
            is_binary = not marked and b"\0" in file.read(CHUNK_BYTES)
            file.seek(0)
            return self.store(chunks(file) if is_binary else clean_chunks(file))
