"""Run jobs on a Dask cluster. Dask schedules; the judge vets workers and moves files."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec

from judge.errors import UsageError
from judge.judging.engine import Engine
from judge.judging.observer import Observer
from judge.model.job import Job
from judge.model.report import SolutionResult


def judge_on_cluster(
    address: str, engine: Engine, jobs: Sequence[Job], observer: Observer
) -> Iterator[tuple[int, SolutionResult]]:
    """Yield each job's index and result as it finishes."""
    if find_spec("distributed") is None:
        raise UsageError(
            "--cluster needs Dask; install the judge with its 'cluster' extra, "
            "or run: pip install distributed"
        )
    from judge.judging.cluster.connection import connected
    from judge.judging.cluster.dispatch import Dispatch

    observer.status(f"connecting to {address}")
    with connected(address, engine.jobs) as client:
        yield from Dispatch(client, engine, jobs, observer).results()
