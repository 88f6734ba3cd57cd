import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from judge.cli import console
from judge.cli.parameters import root_option, sandbox_option
from judge.display import printable
from judge.doctor.checks import Check, check_guarantees, check_language
from judge.model.problem import SandboxMode
from judge.programs.runner import Observer, Runner
from judge.spec.workspace import load_workspace


@click.command("doctor")
@sandbox_option
@root_option
def command(sandbox: SandboxMode | None, root: Path | None) -> int:
    """Show which languages and guarantees work here.

    Each is tried for real. What is missing is no failure; what is there but does not work
    exits with 3.
    """
    workspace = load_workspace(root)
    with contextlib.closing(
        Runner(sandbox or workspace.sandbox, workspace.jobs, Observer())
    ) as runner:
        runner.sandbox.hide([workspace.root])
        host = runner.host
        console.say(f"judge {host.judge} on {host.system}; cache in {runner.cache.root}")
        guarantees = list(check_guarantees(runner, workspace.languages["python"]))
        console.say(_section(f"Confinement (sandbox: {host.sandbox})", guarantees))
        languages = runner.map(
            lambda _, language: check_language(runner, language), workspace.languages.values()
        )
        console.say(_section("Languages", languages))
    return 3 if any(check.state == "FAILED" for check in (*guarantees, *languages)) else 0


def _section(title: str, checks: Sequence[Check]) -> Iterator[str]:
    yield "\n" + click.style(title, bold=True)
    width = max(len(check.name) for check in checks)
    for name, state, detail in checks:
        colour = {"ok": "green", "FAILED": "red"}.get(state, "yellow")
        detail = printable(detail, keep_lines=True).replace("\n", "\n      ")
        yield f"  {click.style(f'{state:8}', fg=colour)} {printable(name):{width}}  {detail}"
