"""Find a workspace and read its `judge.yaml`."""

from pathlib import Path

from judge.errors import UsageError
from judge.files.names import children
from judge.loaders.document import Document
from judge.loaders.languages import load_languages
from judge.loaders.spec import LimitsSpec, WorkspaceSpec
from judge.model.limits import DEFAULT_LIMITS
from judge.model.problem import Workspace

CONFIG_FILE = "judge.yaml"
SPEC_FILE = "problem.yaml"


def find_root(start: Path) -> Path | None:
    """The nearest folder at or above `start` with a `judge.yaml`, or else with `problems/`."""
    folders = (start, *start.parents)
    configured = (folder for folder in folders if (folder / CONFIG_FILE).is_file())
    plain = (folder for folder in folders if (folder / "problems").is_dir())
    return next(configured, None) or next(plain, None)


def load_workspace(root: Path | None = None) -> Workspace:
    """The workspace at `root`, or around the current folder. It may have no problems."""
    if root is not None and not root.is_dir():
        raise UsageError(f"{root}: no such folder")
    root = root.resolve() if root else find_root(Path.cwd()) or Path.cwd()
    document = spec_document(root / CONFIG_FILE)
    spec = document.read(WorkspaceSpec)
    return Workspace(
        root=root,
        limits=(spec.defaults or LimitsSpec()).over(DEFAULT_LIMITS),
        languages=load_languages(spec.languages, document),
        jobs=int(spec.jobs or 0) or None,
        sandbox=spec.sandbox,
    )


def spec_document(path: Path) -> Document:
    """A spec is optional, so one under a near-miss name would be ignored without a word."""
    if not path.exists() and (misnamed := path.with_suffix(".yml")).exists():
        raise UsageError(f"{misnamed}: rename it to {path.name}")
    return Document(path)


def problem_folders(workspace: Workspace) -> list[Path]:
    return [path for path in children(workspace.root / "problems") if path.is_dir()]
