"""Make inputs with generators, and answers with the reference."""

import shlex
from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from judge.checkers.protocols import OUTPUT
from judge.errors import UsageError
from judge.files.cache import NOTHING, fingerprint
from judge.files.text import clean_chunks, shown
from judge.judging.engine import Engine, Slot
from judge.judging.entrant import Entrant
from judge.judging.execution import execute, tool_launch, with_input
from judge.judging.interaction import interact
from judge.judging.jury import Jury
from judge.judging.tools import Toolbox, ungrouped_suite
from judge.loaders.blocks import generate_from_block
from judge.model.input_block import GENERATOR_VERSION
from judge.model.job import Blob, ReadyCase, Source, Tool
from judge.model.limits import Limits
from judge.model.problem import BlockOutput, Problem, ProgramOutput
from judge.model.verdict import Verdict
from judge.programs.executable import Executable


class Makers:
    """A recipe is a digest of everything that a made file depends on."""

    def __init__(self, engine: Engine, problem: Problem) -> None:
        self._engine = engine
        self._problem = problem
        self.toolbox = Toolbox(problem, engine.cache)

    def input_recipe(self, origin: ProgramOutput | BlockOutput) -> str:
        if isinstance(origin, BlockOutput):
            return fingerprint(origin.block, origin.seed, origin.edge, GENERATOR_VERSION)
        tool = self.toolbox.tool(origin.program)
        return fingerprint(_essence(tool.source), tool.args, origin.file_names)

    def make_input(
        self, slot: Slot, origin: ProgramOutput | BlockOutput, case_name: str
    ) -> Iterator[bytes]:
        if isinstance(origin, BlockOutput):
            yield generate_from_block(origin)
            return
        tool = self.toolbox.tool(origin.program)
        executable = self._engine.build_tool(tool, slot.box)
        launch = tool_launch(executable, self._problem.tool_limits, tool.args)
        execution = execute(slot.box, executable, launch)
        execution.require_success(
            f"{case_name}: the generator {shlex.join((tool.name, *tool.args))}"
        )
        written = filter(None, map(execution.box.scratch.written, origin.file_names))
        path = next(written, None) if origin.file_names else execution.box.scratch.stdout
        if path is None:
            raise execution.error(
                f"{case_name}: {tool.name}", f"it wrote no {origin.file_names[0]}"
            )
        with open(path, "rb") as output:
            yield from clean_chunks(output)

    def answer_recipe(self, given: Blob, wanted_for: Path | str) -> str:
        reference = self._reference(wanted_for)
        interactor = self._problem.interactor
        partner = interactor and _essence(self.toolbox.tool(interactor.program).source)
        return fingerprint(_essence(reference.source), given, self._problem.files, partner)

    def make_answer(self, slot: Slot, given: Blob, case_name: str) -> Iterator[bytes]:
        problem, reference = self._problem, self._reference(case_name)
        executable = self._engine.build_tool(reference, slot.box)
        # An answer must not depend on this host's speed; judging holds the reference to the limits.
        generous = replace(
            problem.tool_limits,
            time_s=max(problem.tool_limits.time_s / 3, 3 * problem.limits.time_s),
            memory_bytes=max(problem.tool_limits.memory_bytes, problem.limits.memory_bytes),
        )
        if problem.interactor:
            yield self._dialogue_log(
                slot, executable, generous, ReadyCase(case_name, given, NOTHING)
            )
            return
        launch = with_input(executable.launch(generous), given.path, problem.files)
        execution = execute(slot.box, executable, launch)
        execution.require_success(f"{case_name}: the reference {reference.name}")
        with execution.output(problem.files.output) as output:
            yield from clean_chunks(output)

    def _dialogue_log(
        self, slot: Slot, reference: Executable, limits: Limits, case: ReadyCase
    ) -> bytes:
        """What a testlib interactor writes for the checker when it talks to the reference."""
        suite = replace(ungrouped_suite(self._engine.cache, self._problem, ()), checkers=())
        entrant = Entrant(Jury(self._engine, slot, suite), reference, reference.launch(limits), ())
        execution, outcome = interact(slot, entrant, case)
        if outcome.verdict is not Verdict.AC:
            raise execution.error(f"{case.name}: the reference", outcome.message)
        return Path(slot.tool_box.keep(OUTPUT)).read_bytes()

    def _reference(self, wanted_for: Path | str) -> Tool:
        if self._problem.reference is None:
            name = shown(wanted_for) if isinstance(wanted_for, Path) else wanted_for
            raise UsageError(
                f"{name}: no answer, and {self._problem.id} has no reference to write one; "
                "add the answer, or set 'reference' in problem.yaml"
            )
        return self.toolbox.tool(self._problem.reference, trusted=False)


def _essence(source: Source) -> object:
    language = source.language
    return source.files, source.main, language.build, language.run, language.env
