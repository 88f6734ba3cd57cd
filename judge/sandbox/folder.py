"""A run's files: the working folder, and the standard streams beside it."""

import fcntl
import os
import shutil
import stat
from pathlib import Path

from judge.display import KIB, MIB
from judge.errors import JudgeError
from judge.sandbox.launch import MAX_FOLDER_ENTRIES
from judge.sandbox.supervisor import linux

_NEARLY_NOTHING_BYTES = 64 * KIB
_TIGHT_BYTES = 512 * MIB


class Scratch:
    """The files of one run, all new. They last while this is held, or until their box closes."""

    def __init__(self, prefix: str, unowned: list[str]) -> None:
        self._unowned = unowned
        self.work = f"{prefix}-work"
        self.stdout = f"{prefix}-stdout"
        self.stderr = f"{prefix}-stderr"
        os.mkdir(self.work, 0o700)

    def __del__(self) -> None:
        self._unowned += (self.work, self.stdout, self.stderr)

    def place(self, files: tuple[tuple[str, str], ...]) -> int:
        """Copy `files` into the working folder, and return their size.

        A name that ends in a slash stands for an empty folder.
        """
        for name, source in files:
            target = f"{self.work}/{name}"
            if "/" in name:
                os.makedirs(os.path.dirname(target), exist_ok=True)
            if not name.endswith("/"):
                shutil.copyfile(source, target)
        return self.work_bytes() or 0 if files else 0

    def work_bytes(self) -> int | None:
        """The size of the working folder, or None if it is too crowded or too deep to measure."""
        total = entries = 0
        pending = [self.work]
        while pending:
            try:
                for entry in _entries(pending.pop()):
                    entries += 1
                    if entries > MAX_FOLDER_ENTRIES:
                        return None
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
                    else:
                        total += _size(entry)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError:
                return None
        return total

    def written(self, name: str) -> str | None:
        """The path of a regular file that the program left in its folder; never of a link.

        Every process of the run is gone by now, so the answer stays true.
        """
        path = f"{self.work}/{name}"
        try:
            info = os.lstat(path)
        except OSError:
            return None
        is_plain = stat.S_ISREG(info.st_mode) and info.st_nlink == 1
        return path if is_plain and os.access(path, os.R_OK) else None

    def output_path(self, file_name: str) -> str:
        """The named file if the program wrote to it, or else its stdout."""
        written = self.written(file_name) if file_name else None
        return written if written and os.stat(written).st_size else self.stdout

    def stderr_ends(self, byte_count: int = 8 * KIB) -> tuple[bytes, bytes]:
        """The start and the end of what the program wrote to stderr."""
        with open(self.stderr, "rb") as file:
            start = file.read(byte_count)
            file.seek(max(0, file.seek(0, os.SEEK_END) - byte_count))
            return start, file.read()

    def require_room(self, complaint: bytes = b"") -> None:
        """After a failure: if the disk is full, the program is not to blame."""
        space = os.statvfs(self.stdout)
        # A compiler frees its temporary files as it fails, so its word counts on a tight disk.
        needed = _TIGHT_BYTES if b"No space left" in complaint else _NEARLY_NOTHING_BYTES
        if space.f_bavail * space.f_frsize < needed or (space.f_files and not space.f_favail):
            raise JudgeError(
                f"the disk that holds {Path(self.work).parents[1]} is full; "
                "free some space, or set TMPDIR to another folder"
            )


def _entries(folder: str) -> list[os.DirEntry[str]]:
    if not os.access(folder, os.R_OK | os.X_OK):
        os.chmod(folder, 0o700)
    with os.scandir(folder) as entries:
        return list(entries)


def _size(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat(follow_symlinks=False).st_size
    except FileNotFoundError:
        return 0


def open_input(path: str | None) -> int:
    """A read-only copy of the input, which does not tell the program where the original is."""
    original = os.open(path or os.devnull, os.O_RDONLY)
    if path in (None, os.devnull) or not linux.AVAILABLE:
        return original
    copy = os.memfd_create("input", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
    try:
        while os.sendfile(copy, original, None, 1 << 30):
            pass
        seals = fcntl.F_SEAL_WRITE | fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_SEAL
        fcntl.fcntl(copy, fcntl.F_ADD_SEALS, seals)
        return os.open(f"/proc/self/fd/{copy}", os.O_RDONLY)
    finally:
        os.close(copy)
        os.close(original)
