"""Make inputs with generators, and answers with the reference."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.errors import UsageError
from judge.files.cache import NOTHING, fingerprint
from judge.files.text import clean_chunks, shown
from judge.judging.case import BuiltSolution
from judge.judging.execution import execute, tool_launch
from judge.judging.jury import OutputChecker
from judge.judging.kinds import KINDS
from judge.judging.runner import Runner, Slot
from judge.judging.tools import Toolbox
from judge.loaders.blocks import generate_from_block
from judge.model.input_block import GENERATOR_VERSION
from judge.model.job import Blob, ReadyCase, Source, Tool
from judge.model.problem import BlockOutput, Problem, ProgramOutput


class CaseMaker:
    """A recipe is a digest of everything that a made file depends on."""

    def __init__(self, runner: Runner, problem: Problem, toolbox: Toolbox) -> None:
        self._runner = runner
        self._problem = problem
        self._toolbox = toolbox

    def input_recipe(self, origin: ProgramOutput | BlockOutput) -> str:
        if isinstance(origin, BlockOutput):
            return fingerprint(origin.block, origin.seed, origin.edge, GENERATOR_VERSION)
        tool = self._toolbox.tool(origin.program)
        return fingerprint(_essence(tool.source), tool.args, origin.file_names)

    def make_input(
        self, slot: Slot, origin: ProgramOutput | BlockOutput, case_name: str
    ) -> Iterator[bytes]:
        if isinstance(origin, BlockOutput):
            yield generate_from_block(origin)
            return
        tool = self._toolbox.tool(origin.program)
        executable = self._runner.build_tool(tool, slot.box)
        launch = tool_launch(executable, self._problem.tool_limits, tool.args)
        execution = execute(slot.box, executable, launch)
        execution.require_success(
            f"{case_name}: the generator {shlex.join((tool.name, *tool.args))}"
        )
        written = filter(None, map(execution.run.files.written, origin.file_names))
        path = next(written, None) if origin.file_names else execution.run.files.stdout
        if path is None:
            raise execution.error(
                f"{case_name}: {tool.name}", f"it wrote no {origin.file_names[0]}"
            )
        with open(path, "rb") as output:
            yield from clean_chunks(output)

    def answer_recipe(self, given: Blob, wanted_for: Path | str) -> str:
        reference = self._reference(wanted_for)
        interactor = self._problem.interactor
        partner = interactor and _essence(self._toolbox.tool(interactor.program).source)
        return fingerprint(_essence(reference.source), given, self._problem.files, partner)

    def make_answer(self, slot: Slot, given: Blob, case_name: str) -> Iterator[bytes]:
        problem, reference = self._problem, self._reference(case_name)
        executable = self._runner.build_tool(reference, slot.box)
        # An answer must not depend on this host's speed; judging holds the reference to the limits.
        generous = replace(
            problem.tool_limits,
            time_s=max(problem.tool_limits.time_s / 3, 3 * problem.limits.time_s),
            memory_bytes=max(problem.tool_limits.memory_bytes, problem.limits.memory_bytes),
        )
        kind, case = KINDS[problem.kind], ReadyCase(case_name, given, NOTHING)
        unchecked = OutputChecker(
            self._runner, slot, replace(self._toolbox.trial_suite(), checkers=())
        )
        built = BuiltSolution(kind, unchecked, executable, executable.launch(generous))
        return kind.answer(slot, built, case, f"{case_name}: the reference {reference.name}")

    def _reference(self, wanted_for: Path | str) -> Tool:
        if self._problem.reference is None:
            name = shown(wanted_for) if isinstance(wanted_for, Path) else wanted_for
            raise UsageError(
                f"{name}: no answer, and {self._problem.id} has no reference to write one; "
                "add the answer, or set 'reference' in problem.yaml"
            )
        return self._toolbox.tool(self._problem.reference, trusted=False)


def _essence(source: Source) -> object:
    language = source.language
    return source.files, source.main, language.build, language.run, language.env
