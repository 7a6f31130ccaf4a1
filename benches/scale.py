"""Measures lexi on a very large repository, and on ten copies of an ordinary one beside one copy.

python3 benches/scale.py --large path/to/linux --copies path/to/django --shapes 1000

`--shapes` generates the projects and commits that invite quadratic work, with that many modules
and with ten times as many. Each job is timed beside a full run from nothing and `git status`.
"""

import argparse
import itertools
import shutil
import tempfile
from pathlib import Path

from measure import Job, Measurement, measure, output
from shapes import SHAPES, Shape, write
from speed import GIT_STATUS, IDENTITY, READ_ALL, Bench, report

COPIES = 10


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lexi", type=Path, default=Path("target/release/lexi"))
    parser.add_argument("--large", type=Path, metavar="REPOSITORY")
    parser.add_argument("--symbol", default="kmem_cache_free", help="for `refs` in --large")
    parser.add_argument("--copies", type=Path, metavar="REPOSITORY")
    parser.add_argument("--shapes", type=int, metavar="MODULES")
    parser.add_argument("--runs", type=int, default=3, help="of each cold job; warm ones get 5x")
    args = parser.parse_args()
    lexi = str(args.lexi.resolve())
    if args.large:
        with tempfile.TemporaryDirectory() as scratch:
            large(Bench(lexi, args.large.resolve(), Path(scratch)), args.symbol, args.runs)
    if args.copies:
        one, many = (copied(lexi, args.copies, count, args.runs) for count in (1, COPIES))
        print(f"\n| Job | One copy | {COPIES} copies | Time grows | Memory grows |")
        print("|---|---:|---:|---:|---:|")
        for name in one:
            time = many[name].seconds / one[name].seconds
            memory = many[name].megabytes / one[name].megabytes
            print(f"| {name} | {one[name]} | {many[name]} | {time:.1f}× | {memory:.1f}× |")
    if args.shapes:
        print("\n| Shape | 1× | 10× | Time grows | Memory grows | ÷ full run | ÷ git status |")
        print("|---|---:|---:|---:|---:|---:|---:|")
        for shape in SHAPES:
            small, _, _ = shaped(lexi, shape, args.shapes, args.runs)
            job, full, status = shaped(lexi, shape, args.shapes * COPIES, args.runs)
            ratios = [job.seconds / small.seconds, job.megabytes / small.megabytes]
            ratios += [job.seconds / full.seconds, job.seconds / status.seconds]
            cells = " | ".join(f"{ratio:.1f}×" for ratio in ratios)
            print(f"| {shape.name} | {small} | {job} | {cells} |", flush=True)


def large(bench: Bench, symbol: str, runs: int) -> None:
    print(f"\n## {len(bench.sources):,} files")
    report(measure([bench.read_job(), cold_sync(bench)], bench.clone, runs), [READ_ALL])
    cache = sum(file.stat().st_size for file in (bench.clone / ".git/lexi/cache").iterdir())
    print(f"\nThe cache has {cache / 2**20:.0f} MB.")
    bench.git("status")
    report(measure(bench.warm_jobs(), bench.clone, runs * 5), [GIT_STATUS])

    # The warm jobs have committed an edit of one file, which is the change that `diff` reads.
    queries = [[bench.lexi, "refs", symbol], [bench.lexi, "diff", "HEAD~"]]
    cold = [Job(f"lexi {query[1]}, cold", query, bench.forget) for query in queries]
    report(measure(cold, bench.clone, 1), [])
    warm = [Job(f"lexi {query[1]}, warm", query) for query in queries]
    report(measure([*warm, Job(GIT_STATUS, ["git", "status"])], bench.clone, runs), [GIT_STATUS])

    # As in CI: no cache and no state, and a branch of a given size.
    jobs = []
    for count in (1, 10, 100):
        base = bench.git("rev-parse", "HEAD").strip()
        bench.editor(count)()
        output([bench.lexi, "sync", "--staged", "--quiet"], bench.clone)
        bench.git("commit", "-qm", "Edit")
        tip = bench.git("rev-parse", "HEAD").strip()
        command = [bench.lexi, "check", "--rev", tip, "--since", base]
        jobs.append(Job(f"lexi check --since, {count} changed, cold", command, bench.forget))
    report(measure([*jobs, Job(GIT_STATUS, ["git", "status"])], bench.clone, runs), [GIT_STATUS])


def cold_sync(bench: Bench) -> Job:
    def clean() -> None:
        output([bench.lexi, "clean", "--quiet"], bench.clone)

    return Job("lexi sync, from nothing", [bench.lexi, "sync"], clean)


def copied(lexi: str, repository: Path, count: int, runs: int) -> dict[str, Measurement]:
    """Each copy's text differs by its blank last lines, or the cache would serve them all."""
    with tempfile.TemporaryDirectory() as name:
        origin = Path(name) / "origin"
        for number in range(count):
            copy = origin / f"copy{number}"
            shutil.copytree(repository, copy, symlinks=True, ignore=shutil.ignore_patterns(".git"))
            for file in copy.rglob("*"):
                if file.is_file() and not file.is_symlink():
                    file.write_bytes(file.read_bytes() + b"\n" * number)
        commit(origin)
        bench = Bench(lexi, origin, Path(name))
        cold = measure(bench.cold_jobs(), bench.clone, runs)
        return cold | measure(bench.warm_jobs(), bench.clone, runs * 5)


def shaped(lexi: str, shape: Shape, modules: int, runs: int) -> list[Measurement]:
    """The shape's own job, a full check from nothing, and `git status`."""
    with tempfile.TemporaryDirectory() as name:
        origin = Path(name) / "origin"
        write(origin, shape.files(modules))
        commit(origin)
        bench = Bench(lexi, origin, Path(name))
        rounds = itertools.count()

        def prepare() -> None:
            if shape.change is None:
                return bench.forget()
            bench.git("commit", "-q", "--allow-empty", "-m", "Change")
            shape.change(bench.clone, modules, next(rounds))
            bench.git("add", "-A")

        jobs = [
            Job(shape.name, [lexi, *shape.arguments], prepare),
            Job("full", [lexi, "check", "--staged"], bench.forget),
            Job(GIT_STATUS, ["git", "status"]),
        ]
        return list(measure(jobs, bench.clone, runs).values())


def commit(folder: Path) -> None:
    for args in (["init", "-q"], ["add", "-Af"], ["commit", "-qm", "Start"], ["repack", "-adq"]):
        output(["git", *IDENTITY, "-c", "gc.auto=0", *args], folder)


if __name__ == "__main__":
    main()
