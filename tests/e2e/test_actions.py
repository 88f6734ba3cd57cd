"""GitHub Actions: the log, the summary, the action and the workflows."""

import json
import os
import re
import shutil
import site
import subprocess

import msgspec
import pytest
import yaml

from judge.model.report import Report
from judge.reports.markdown import render_summary
from tests.support.workspace import ADD, REPOSITORY, Outcome, git, needs


def commands(log):
    """Those that the runner would obey, as (name, properties, message)."""
    found, resume_token = [], None
    for line in re.split(r"\r\n|\r|\n", log):
        match = re.match(r"\s*::([^ :]+) ?(.*?)::(.*)", line) or re.search(
            r"##\[(\S+?)()\](.*)", line
        )
        if match and resume_token:
            resume_token = None if match[1] == resume_token else resume_token
        elif match and match[1] == "stop-commands":
            resume_token = match[3]
        elif match:
            found.append(match.groups())
    return found


@pytest.fixture
def runner(ws, tmp_path):
    (tmp_path / "temp").mkdir()
    ws.env |= {
        "GITHUB_ACTIONS": "true",
        "GITHUB_WORKSPACE": str(ws.root),
        "GITHUB_STEP_SUMMARY": str(tmp_path / "summary.md"),
        "GITHUB_OUTPUT": str(tmp_path / "output"),
        "RUNNER_TEMP": str(tmp_path / "temp"),
    }
    return tmp_path


def test_failures_are_annotated_at_their_line(ws, runner):
    ws.files({"ok.py": ADD, "a,b:c%.py": "\n\n1 / 0", "syntax.py": "\n)"}, "solutions/p")
    outcome = ws.judge("run", env={"GITHUB_WORKSPACE": str(runner)}).says(1)
    (_, crash, message), (_, syntax, _) = [c for c in commands(outcome.stdout) if c[0] == "error"]
    assert crash.startswith(f"file={ws.root.name}/solutions/p/a%2Cb%3Ac%25.py,line=3,")
    assert "%0Aexit status 1: ZeroDivisionError" in message
    assert "syntax.py,line=2," in syntax
    summary = (runner / "summary.md").read_text()
    assert "| `ok.py` | AC | 100/100 |" in summary
    assert "ZeroDivisionError" in summary


@pytest.mark.parametrize(
    "flags", [[], ["--json=-"], ["--csv=-"], ["--junit=-"], ["--##[warning]x"]]
)
def test_nothing_from_a_solution_issues_a_command(ws, runner, flags):
    attack = r"'\n::warning::a\r::warning::b ##[warning]c ```\n<img>'"
    ws.solution("\n::warning::name ##[warning]|.py", f"import sys\nsys.exit({attack})")
    ws.solution("::warning::out.py", f"print('##[warning]d', {attack})")
    ws.solution("::warning::##[warning].unknown", "")
    outcome = ws.judge("run", *flags)
    assert "warning]" in outcome.text
    for log in (outcome.stdout, outcome.stderr):
        assert {name for name, _, _ in commands(log)} <= {"error", "group", "endgroup"}


def test_annotations_and_the_summary_keep_to_githubs_limits(ws, runner):
    ws.files({f"{n}.sh": "echo 0" for n in range(12)}, "solutions/p")
    outcome = ws.run()
    errors = [message for name, _, message in commands(outcome.stderr) if name == "error"]
    assert len(errors) == 10
    assert errors[-1].startswith("3 more")
    many = outcome.report | {"results": outcome.report["results"] * 1000}
    summary = render_summary(msgspec.convert(many, Report), 500_000)
    assert 400_000 < len(summary) <= 500_000
    assert summary.count(b"```") % 2 == 0


def shell_steps(ws, steps, expressions, env):
    """Run each `run:` step as the runner would, and return the last one's outcome."""
    for step in filter(lambda step: "run" in step, steps):
        assert "${{" not in step["run"]
        own = {k: expressions[v.strip("${} ")] for k, v in step.get("env", {}).items()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(command, cwd=ws.root, env=ws.env | env | own, capture_output=True)
        if done.returncode:
            break
    return Outcome(done)


def run_action(ws, folder, **inputs):
    action = yaml.safe_load((folder / "action.yml").read_text())
    values = {f"inputs.{k}": inputs.get(k, v["default"]) for k, v in action["inputs"].items()}
    # No network: the judge alone is installed, and finds its dependencies among the tests' own.
    libraries = ws.root.parent / "libraries"
    libraries.mkdir(exist_ok=True)
    for entry in os.scandir(site.getsitepackages()[0]):
        if "judge" not in entry.name and not (libraries / entry.name).exists():
            (libraries / entry.name).symlink_to(entry.path)
    offline = {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0"}
    env = offline | {"PYTHONPATH": str(libraries), "GITHUB_ACTION_PATH": str(folder)}
    return shell_steps(ws, action["runs"]["steps"], values, env)


def test_the_action_verifies_strictly_and_saves_every_report(ws, runner):
    ws.files({"a.py": ADD, "b.py": "print(0)"}, "solutions/p")
    run_action(ws, REPOSITORY, shard="2/2", args="-j 1\n--all-cases").says(1, "::error file=")
    reports = runner / "temp/judge-reports"
    assert (runner / "output").read_text() == f"reports={reports}\n"
    assert sorted(path.suffix for path in reports.iterdir()) == [".csv", ".html", ".json", ".xml"]
    assert json.loads((reports / "report.json").read_text())["host"]["sandbox"] == "strict"


@needs("actionlint", "git")
def test_init_writes_a_workspace_and_a_workflow_that_work(ws, runner):
    shutil.rmtree(ws.root / "problems")
    (ws.root / "judge.yaml").unlink()
    ws.judge("init").says(0, "judge run")
    git(ws.root, "init", "add .")
    subprocess.run(["actionlint"], cwd=ws.root, check=True)
    run_action(ws, ws.root / ".github/actions/judge").says(0, "2 solutions judged, all as expected")
    assert git(ws.root, "ls-files --others --exclude-standard") == ""
    ws.judge("init").says(2, "exists already")
    ws.judge("init", "--ci").says(0, "kept your .github/workflows/judge.yml")


@needs("git")
def test_the_recipe_for_submitters_takes_only_their_solutions(ws, runner):
    ws.spec("{reference: a.py, solutions: {'wrong_*': WA}}")
    ws.solution("a.py", ADD)
    git(ws.root, "init -b main", "add .", "commit -m base", "switch -c request")
    ws.files({"a.py": "print(0)", "wrong_x.py": "print(0)", "b.py": ADD}, "solutions/p")
    ws.case("samples/1", "1 2\n", "0\n")
    head = git(
        ws.root, "add .", "commit -m cheat", "update-ref refs/pull/7/head HEAD", "rev-parse HEAD"
    )
    git(ws.root, "switch main", "remote add origin .")
    workflow = yaml.safe_load((REPOSITORY / "docs/examples/submissions.yml").read_text())
    request = "github.event.pull_request"
    values = {f"{request}.head.sha": head, f"{request}.number": "7", "github.token": "none"}
    shell_steps(ws, workflow["jobs"]["judge"]["steps"], values, {}).says(0)
    verdicts = ws.run("--changed=HEAD").says(1).verdicts
    assert verdicts == {"pr-a.py": "WA", "pr-b.py": "AC", "pr-wrong_x.py": "WA"}
