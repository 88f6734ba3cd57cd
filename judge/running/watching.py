"""Notice each save of what a command is about.

An event in a folder only prompts another look. It is a save if the look finds something new. So
swap files and logs start nothing, and it does not matter how an editor saves.
"""

import contextlib
import itertools
import os
import queue
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import watchfiles

from judge.errors import JudgeError, explained_os_errors
from judge.files.cache import stamp_of
from judge.files.names import entries
from judge.files.roles import is_tool_folder
from judge.model.options import Options
from judge.programs.runner import Cancellation
from judge.running.needs import Needs
from judge.running.selection import Selection

# An editor's save is several events. It is over after this much quiet, or at the latest by then.
_QUIET_MS, _LATEST_MS = 20, 200
# Where events come from polling, as on WSL, a second save within one second makes none.
_WAITS_PER_CHECK = 25
# Of those below one place, nearest first. A solution may lie in a home folder.
_MOST_FOLDERS = 200

Stamps = dict[Path, tuple[int, ...]]


class Snapshot(NamedTuple):
    selections: list[Selection]
    # Of each problem's own files, by the problem's id.
    problem_stamps: dict[str, Stamps]
    # Of every file that bears on the result.
    stamps: Stamps
    # Why the files cannot be judged as they are. The rest is then as it last was.
    error: str = ""

    def is_outdated(self) -> bool:
        return _stamps(list(self.stamps)) != self.stamps


class Saves:
    """Iterating gives the files as they are now, and then as they are after each save.

    A save cancels the `Cancellation` that came with the snapshot before it.
    """

    def __init__(
        self, load: Callable[[], list[Selection]], options: Options, also: Sequence[Path] = ()
    ) -> None:
        self._load = load
        self._options = options
        self._also = also
        self._latest = self._snapshot()
        self._cancellation = Cancellation()
        self._news: queue.SimpleQueue[tuple[Snapshot, Cancellation] | Exception]
        self._news = queue.SimpleQueue()
        self._news.put((self._latest, self._cancellation))
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._follow)
        self.workspace = self._latest.selections[0].problem.workspace

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    def __iter__(self) -> Iterator[tuple[Snapshot, Cancellation]]:
        while not isinstance(news := self._news.get(), Exception):
            if not news[1].is_requested:
                yield news
        raise news

    def _follow(self) -> None:
        try:
            while not self._stop.is_set():
                # A folder may vanish before it is watched.
                with contextlib.suppress(FileNotFoundError):
                    self._watch(self._folders())
        except Exception as error:
            self._news.put(error)

    def _watch(self, folders: set[Path]) -> None:
        """Returns once these are no longer the folders to watch."""
        batches = watchfiles.watch(
            *folders,
            watch_filter=None,
            debounce=_LATEST_MS,
            step=_QUIET_MS,
            rust_timeout=_QUIET_MS,
            yield_on_timeout=True,
            recursive=False,
            ignore_permission_denied=True,
            stop_event=self._stop,
        )
        for number, changes in enumerate(batches):
            # The first look finds what was saved before the watch began.
            is_due = number % _WAITS_PER_CHECK == 0
            if changes or number == 0 or (is_due and self._latest.is_outdated()):
                self._look()
                if any(Path(path) in folders for _, path in changes) or self._folders() != folders:
                    return

    def _look(self) -> None:
        try:
            with explained_os_errors():
                now = self._snapshot()
        except JudgeError as error:
            now = self._latest._replace(stamps=_stamps(list(self._latest.stamps)), error=str(error))
        if now != self._latest:
            self._cancellation.cancel()
            self._latest, self._cancellation = now, Cancellation()
            self._news.put((now, self._cancellation))

    def _snapshot(self) -> Snapshot:
        """A change to a spec needs no stamp: it shows in the problem that is loaded."""
        selections, stamps, by_problem = self._load(), _stamps(self._also), {}
        for problem, solutions in selections:
            needs = Needs(problem, self._options)
            by_problem[problem.id] = _stamps(needs.of_problem())
            stamps |= by_problem[problem.id]
            for solution in solutions:
                stamps |= _stamps(needs.of_solution(solution.program))
        return Snapshot(selections, by_problem, stamps)

    def _folders(self) -> set[Path]:
        places = set[Path]()
        for problem, solutions in self._latest.selections:
            places |= {problem.folder, *(solution.program.path.parent for solution in solutions)}
        folders = {folder for place in places for folder in _folders_under(place)}
        # An editor writes to the target of a link.
        folders |= {
            spelling.parent for path in self._latest.stamps for spelling in (path, path.resolve())
        }
        # The place of a folder that is gone shows when it is back.
        wanted = (*folders, self.workspace.root)
        return {next(filter(os.path.isdir, (folder, *folder.parents))) for folder in wanted}


def _stamps(places: Iterable[Path]) -> Stamps:
    return {path: stamp_of(path) for place in sorted(places) for path in _files_under(place)}


def _files_under(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place]
    found = (entry for folder in _folders_under(place) for entry in _entries(folder))
    return [Path(entry.path) for entry in found if entry.is_file()]


def _folders_under(place: Path) -> list[Path]:
    found = [place] if place.is_dir() else []
    for folder in found:
        inner = (
            Path(entry.path) for entry in _entries(folder) if entry.is_dir(follow_symlinks=False)
        )
        kept = itertools.filterfalse(is_tool_folder, inner)
        found += itertools.islice(kept, _MOST_FOLDERS - len(found))
    return found


def _entries(folder: Path) -> list[os.DirEntry[str]]:
    return entries(folder) if os.access(folder, os.R_OK) else []
