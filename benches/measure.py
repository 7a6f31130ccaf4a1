"""Times commands side by side, so that a figure is a ratio from one run."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Job:
    """A command to time. `prepare` runs untimed before each repetition."""

    name: str
    command: Sequence[str]
    prepare: Callable[[], object] | None = None


@dataclass(frozen=True)
class Measurement:
    """Median wall time and the largest peak memory."""

    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds * 1000:,.0f} ms, {self.megabytes:.0f} MB"


def measure(jobs: Sequence[Job], directory: Path, runs: int) -> dict[str, Measurement]:
    """Runs the jobs in turns after one warm-up, so that a busy moment slows them all."""
    rounds = [[_run(job, directory) for job in jobs] for _ in range(runs + 1)][1:]
    return {
        job.name: Measurement(
            statistics.median(sample.seconds for sample in samples),
            max(sample.megabytes for sample in samples),
        )
        for job, samples in zip(jobs, zip(*rounds, strict=True), strict=True)
    }


def output(command: Sequence[str | Path], directory: Path) -> str:
    """The standard output of a command that must succeed."""
    return subprocess.run(
        command,
        cwd=directory,
        check=True,
        stdout=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ).stdout


def _run(job: Job, directory: Path) -> Measurement:
    if job.prepare:
        job.prepare()
    start = time.perf_counter()
    process = subprocess.Popen(
        job.command,
        cwd=directory,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise SystemExit(f"{job.name} exited with {process.returncode}: {job.command}")
    return Measurement(seconds, usage.ru_maxrss / 1024)
