"""Bring a problem's cases up to date, making only what is stale."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from judge.files.cache import NOTHING, blob_at, fingerprint
from judge.files.shelf import DerivedFiles, open_derived_files
from judge.judging.kinds import KINDS
from judge.judging.maker import CaseMaker
from judge.judging.runner import Runner, Slot
from judge.model.job import Blob, ReadyCase
from judge.model.problem import Case, Problem


def prepare_cases(
    runner: Runner, problem: Problem, maker: CaseMaker, cases: Sequence[Case], *, afresh: bool
) -> tuple[ReadyCase, ...]:
    """`afresh` makes every derived file again, stale or not."""
    with contextlib.ExitStack() as held:
        stores = _stores(runner, problem, held)
        preparation = _Preparation(runner, problem, maker, stores, afresh)
        ready = {case.name: preparation.find(case) for case in cases}
        stale = [case for case in cases if ready[case.name] is None]
        ready |= {case.name: case for case in runner.map(preparation.make, stale)}
    return tuple(filter(None, ready.values()))


def _stores(
    runner: Runner, problem: Problem, held: contextlib.ExitStack
) -> dict[str, DerivedFiles]:
    """Where each case that has derived files keeps them."""
    private = runner.cache.root / "cases" / fingerprint(problem.folder)[:32]
    public = problem.generated_folder or private
    by_folder: dict[Path, list[Case]] = {public: []} if public.is_dir() else {}
    for case in problem.cases:
        if case.is_generated:
            by_folder.setdefault(public, []).append(case)
        elif case.answer is None:
            by_folder.setdefault(private, []).append(case)
    stores: dict[str, DerivedFiles] = {}
    for folder in sorted(by_folder):
        store = held.enter_context(open_derived_files(folder))
        store.keep_only({name for case in by_folder[folder] for name in _file_names(case)})
        stores |= {case.name: store for case in by_folder[folder]}
    return stores


def _file_names(case: Case) -> tuple[str, str]:
    folder, _, stem = case.name.partition("/")
    if folder != "generated" or "/" in stem:
        stem = fingerprint(case.name)[:32]
    return f"{stem}.in", f"{stem}.out"


class _Preparation:
    def __init__(
        self,
        runner: Runner,
        problem: Problem,
        maker: CaseMaker,
        stores: dict[str, DerivedFiles],
        afresh: bool,
    ) -> None:
        self._cache = runner.cache
        self._problem = problem
        self._observer = runner.observer
        self._stores = stores
        self._maker = maker
        self._afresh = afresh

    def find(self, case: Case) -> ReadyCase | None:
        given = self._find_input(case)
        answer = given and self._find_answer(case, given)
        return self._ready(case, given, answer) if given and answer else None

    def make(self, slot: Slot, case: Case) -> ReadyCase:
        """Both files are made before either is put in place, so a failure changes nothing."""
        self._observer.status(f"{self._problem.id}: making {case.name}")
        given = self._find_input(case)
        input_recipe = ""
        if given is None:
            assert not isinstance(case.input, Path)
            input_recipe = self._maker.input_recipe(case.input)
            made = self._maker.make_input(slot, case.input, case.name)
            given = self._stores[case.name].stage(made)
        input_name, answer_name = _file_names(case)
        if (answer := self._find_answer(case, given)) is None:
            store = self._stores[case.name]
            staged = store.stage(self._maker.make_answer(slot, given, case.name))
            answer = store.commit(answer_name, self._answer_recipe(case, given), staged)
        if input_recipe:
            given = self._stores[case.name].commit(input_name, input_recipe, given)
        return self._ready(case, given, answer)

    def _ready(self, case: Case, given: Blob, answer: Blob) -> ReadyCase:
        files = {name: blob_at(path) for name, path in case.files.items()}
        return ReadyCase(case.name, given, answer, case.settings, files)

    def _find_input(self, case: Case) -> Blob | None:
        if isinstance(case.input, Path):
            return self._cache.text(case.input)
        return self._stored(case, _file_names(case)[0], self._maker.input_recipe(case.input))

    def _find_answer(self, case: Case, given: Blob) -> Blob | None:
        if case.answer:
            return self._cache.text(case.answer)
        if not KINDS[self._problem.kind].needs_answers(self._problem):
            return NOTHING
        return self._stored(case, _file_names(case)[1], self._answer_recipe(case, given))

    def _stored(self, case: Case, name: str, recipe: str) -> Blob | None:
        return None if self._afresh else self._stores[case.name].get(name, recipe)

    def _answer_recipe(self, case: Case, given: Blob) -> str:
        wanted_for = case.input if isinstance(case.input, Path) else case.name
        return self._maker.answer_recipe(given, wanted_for)
