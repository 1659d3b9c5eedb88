"""Where jobs run: on this machine's cores, or on a Dask cluster."""

import os
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager

from olsanim.course.job import stop_running_jobs
from olsanim.errors import UserError

CONNECT_SECONDS = 10


@contextmanager
def open_executor(scheduler: str | None, jobs: int | None) -> Iterator[tuple[Executor, int]]:
    """Yield an executor, and how many jobs to give it at a time."""
    if scheduler is None:
        jobs = jobs or (
            len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        )
        # The threads only wait: each job is a process of its own.
        with ThreadPoolExecutor(jobs) as executor:
            try:
                yield executor, jobs
            finally:
                stop_running_jobs()
        return
    try:
        from distributed import Client
    except ModuleNotFoundError as error:
        raise UserError('--scheduler needs Dask. In olsanim\'s folder, run: pip install ".[dask]"') from error
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot reach a Dask scheduler at {scheduler}. Check that it is running, and that the address "
            "has the form tcp://HOST:8786."
        ) from error
    with client:
        # More than the cluster can run at once, so that no worker waits and an adaptive cluster grows.
        yield client.get_executor(pure=False), jobs or max(16, 2 * sum(client.nthreads().values()))
