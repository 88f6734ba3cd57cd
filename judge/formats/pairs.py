"""The cases that a folder's files make up."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from judge.display import counted, listed, printable
from judge.errors import UsageError
from judge.files.names import DOCUMENTS, entries, is_litter, is_tool_folder, natural_key, saved_as
from judge.files.text import clean_chunks, shown
from judge.formats.pairing import Marked, is_marked_before_suffix, pair_names
from judge.model.problem import Case, Workspace, language_of

_MAX_DEPTH = 16
_SPECS = ("problem.yaml", "problem.yml")
_PACKED = (".zip", ".gz", ".bz2", ".xz", ".zst", ".7z", ".rar", ".tar", ".tgz")
# How ELF and Mach-O files start.
_MACHINE_CODE = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe")


class Pair(NamedTuple):
    case: Case
    input: Marked
    answer: Marked | None


class PairedFolder(NamedTuple):
    # In natural order.
    pairs: list[Pair]
    warnings: list[str]

    @property
    def cases(self) -> list[Case]:
        return [pair.case for pair in self.pairs]

    def summary(self) -> str:
        """Which pairing was used."""
        used = Counter(
            (each.input.pattern, each.answer.pattern) for each in self.pairs if each.answer
        )
        told = (f"{one} with {other} ({counted(n, 'case')})" for (one, other), n in used.items())
        return f"paired {listed(told)}"


def paired_folder(
    folder: Path, workspace: Workspace, prefix: str = "", skipped: Collection[str] = ()
) -> PairedFolder:
    """The cases at any depth, named `prefix` plus their path. An input may lack its answer."""
    names = data_names(folder, workspace, skipped)
    pairing = pair_names(name for name in names if not _is_packed(name))
    for answer in pairing.lone_answers:
        cause = "an answer with no input; add its input or remove it"
        raise UsageError(f"{shown(folder / answer.name)}: {cause}")
    found = [(_one(folder, each.inputs), _one(folder, each.answers)) for each in pairing.matches]
    pairs: dict[str, Pair] = {}
    for given, wanted in (*found, *((each, None) for each in pairing.lone_inputs)):
        name = prefix + printable(given.case_name)
        name = unused_name(prefix + printable(given.name) if name in pairs else name, pairs)
        case = Case(name, folder / given.name, folder / wanted.name if wanted else None)
        pairs[name] = Pair(case, given, wanted)
    warnings = []
    if packed := sorted(filter(_is_packed, names), key=natural_key):
        cause = "not opened; unpack any that hold cases"
        warnings.append(f"{shown(folder)}: {cause}: {listed(packed)}")
    if pairing.strays:
        cause = "not judged, as no input pairs with an answer among these"
        warnings.append(f"{shown(folder)}: {cause}: {listed(pairing.strays)}")
    for spec in _specs_among(folder, names, with_top=bool(prefix)):
        cause = "not used here; move it up to the problem's own folder, beside test/ or samples/"
        warnings.append(f"{shown(spec)}: {cause}")
    return PairedFolder([pairs[name] for name in sorted(pairs, key=natural_key)], warnings)


def _specs_among(folder: Path, names: Sequence[str], *, with_top: bool) -> list[Path]:
    """The specs in the folders that lead to these files."""
    inner = {Path(each) for each in set(map(os.path.dirname, names))}
    places = {each for path in inner for each in (path, *path.parents) if with_top or each.parts}
    specs = (saved_as(folder / place / name) for place in sorted(places) for name in _SPECS)
    return list(filter(os.path.isfile, specs))


def _is_packed(name: str) -> bool:
    return name.lower().endswith(_PACKED)


def unused_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name} ({number})" for number in range(2, len(taken) + 2))
    return next(each for each in numbered if each not in taken) if name in taken else name


def cases_outside(folder: Path, workspace: Workspace, skipped: Collection[str]) -> list[str]:
    """The inputs that have an answer and lie in none of the `skipped` subfolders."""
    try:
        matches = pair_names(data_names(folder, workspace, skipped)).matches
    except (UsageError, OSError):
        return []  # Nothing there is judged, so nothing there may stop the run.
    return [match.inputs[0].name for match in matches]


def data_names(folder: Path, workspace: Workspace, skipped: Collection[str] = ()) -> list[str]:
    """The relative names of the files that may be inputs or answers."""
    languages = workspace.languages
    never = {*DOCUMENTS, *(each for one in languages.values() for each in one.headers)}

    def is_data(name: str) -> bool:
        suffix = os.path.splitext(name)[1].lower()
        if suffix in ("", ".o", ".out", ".a") and _is_built(folder / name):
            return False
        return is_marked_before_suffix(name) or not (
            suffix in never or language_of(name, languages)
        )

    return list(filter(is_data, _names_under(folder, "", skipped)))


def _names_under(top: Path, prefix: str, skipped: Collection[str]) -> Iterator[str]:
    folder = top / prefix
    _require_shallow(folder, prefix)
    if not folder.is_dir():
        return
    with os.scandir(folder) as found:
        # `1.o` may be an answer. An object file is known by its content.
        kept = [each for each in found if not is_litter(each.name.removesuffix(".o"))]
    for entry in kept:
        if prefix + entry.name in skipped:
            continue
        if not entry.is_dir():
            _require_regular(entry)
            yield prefix + entry.name
        elif not is_tool_folder(folder / entry.name):
            yield from _names_under(top, f"{prefix}{entry.name}/", skipped)


def _is_built(path: Path) -> bool:
    """A compiler's default output is not the answer to a case called `a`."""
    if path.name == "a.out" and os.access(path, os.X_OK) and not path.with_suffix(".in").exists():
        return True
    with open(path, "rb", buffering=0) as file:
        return file.read(4) in _MACHINE_CODE


def files_under(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    """(relative name, path) of each file."""
    _require_shallow(folder, prefix)
    for entry in entries(folder):
        if entry.is_dir():
            yield from files_under(folder / entry.name, f"{prefix}{entry.name}/")
        else:
            _require_regular(entry)
            yield prefix + entry.name, folder / entry.name


def _require_shallow(folder: Path, prefix: str) -> None:
    if prefix.count("/") > _MAX_DEPTH:
        raise UsageError(f"{shown(folder)}: nested deeper than the limit of {_MAX_DEPTH} folders")


def _require_regular(entry: os.DirEntry[str]) -> None:
    if not entry.is_file():
        raise UsageError(f"{shown(Path(entry.path))}: a broken link, or not a regular file")


def _one(folder: Path, rivals: Sequence[Marked]) -> Marked:
    """Several files may stand for one input or one answer only if they agree."""
    first, *others = (folder / each.name for each in rivals)
    for other in others:
        if _text(first) != _text(other):
            raise UsageError(f"{shown(first)} and {shown(other)} differ; remove one")
    return rivals[0]


def _text(path: Path) -> bytes:
    with path.open("rb") as file:
        return b"".join(clean_chunks(file))
