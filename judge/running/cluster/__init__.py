"""Run jobs on a Dask cluster. Dask schedules; the judge vets workers and moves files."""

from collections.abc import Generator, Sequence
from importlib.util import find_spec

from judge.errors import UsageError
from judge.model.job import Job
from judge.model.report import SolutionResult
from judge.programs.runner import Cancellation, Runner
from judge.programs.runner import Observer as Observer


def judge_on_cluster(
    address: str, runner: Runner, jobs: Sequence[Job], cancellation: Cancellation
) -> Generator[tuple[int, SolutionResult], None, None]:
    """Yield each job's index and result as it finishes."""
    if find_spec("distributed") is None:
        raise UsageError(
            "--cluster needs Dask; install the judge with its 'cluster' extra, "
            "or run: pip install distributed"
        )
    from judge.running.cluster.connection import connected
    from judge.running.cluster.dispatch import Dispatch

    runner.observer.status(f"connecting to {address}")
    with connected(address, runner.jobs) as client:
        yield from Dispatch(client, runner, jobs).results(cancellation)
