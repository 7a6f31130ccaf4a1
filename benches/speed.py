"""Runs lexi beside its peers and `git status`, and prints the ratios.

Each repository is cloned first, so the originals are never written to. Peers that are not on the
PATH are left out.
"""

import argparse
import itertools
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path

from measure import Job, Measurement, measure, output

READ_ALL = "read every file"
GIT_STATUS = "git status"
IDENTITY = ["-c", "user.name=lexi", "-c", "user.email=lexi@example.com"]

PEERS = {
    "repomix": ["repomix", "--output", "{out}/repomix.xml", "--quiet"],
    "code2prompt": ["code2prompt", ".", "--output-file", "{out}/prompt.md", "--quiet"],
    "yek": ["yek", "--tokens", "100000k", "--output-dir", "{out}/yek"],
    "ctags": ["ctags", "-R", "-f", "{out}/tags"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--lexi", type=Path, default=Path("target/release/lexi"))
    parser.add_argument("--runs", type=int, default=5, help="of each cold job; warm ones get 5x")
    parser.add_argument("--no-peers", action="store_true", help="compare with git and cat only")
    parser.add_argument("--symbol", default="resolve", help="the name to ask `refs` about")
    parser.add_argument("--madge", metavar="DIR", help="also time `deps` beside madge on DIR")
    args = parser.parse_args()
    for repository in args.repositories:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(str(args.lexi.resolve()), repository.resolve(), Path(scratch))
            print(f"\n## {repository.resolve().name}: {len(bench.sources):,} files")
            refs = [bench.lexi, "refs", args.symbol]
            cold = [*bench.cold_jobs(), Job("lexi refs, cold", refs, bench.forget)]
            cold += [] if args.no_peers else bench.peer_jobs()
            report(measure(cold, bench.clone, args.runs), [READ_ALL, "repomix"])
            if not args.no_peers and shutil.which("codegraph"):
                compare_with_codegraph(bench, args.symbol, args.runs)
            if args.madge:
                report(measure(bench.deps_jobs(args.madge), bench.clone, args.runs), ["madge"])
            # The warm jobs commit an edit of one file, which is the change that `diff` reads.
            diff = Job("lexi diff, warm", [bench.lexi, "diff", "HEAD~"])
            warm = [*bench.warm_jobs(), Job("lexi refs, warm", refs), diff]
            report(measure(warm, bench.clone, args.runs * 5), [GIT_STATUS])


class Bench:
    """A clone with its indexes committed and its objects packed, as after `git clone`."""

    def __init__(self, lexi: str, repository: Path, scratch: Path) -> None:
        self.lexi, self.scratch, self.clone = lexi, scratch, scratch / "clone"
        output(["git", "clone", "-q", "--shared", repository, self.clone], scratch)
        self.git("config", "gc.auto", "0")
        self.sources = self.git("ls-files", "-z").split("\0")[:-1]
        # Peers read vendored code and fixtures, so lexi has to as well.
        (self.clone / ".lexi").mkdir(exist_ok=True)
        (self.clone / ".lexi" / "config.yaml").write_text('collapse: ["!*"]\n')
        self.git("add", "--force", ".lexi")
        output([lexi, "sync", "--staged", "--quiet"], self.clone)
        self.git("commit", "-qm", "Index")
        self.git("repack", "-dq")

    def git(self, *args: str) -> str:
        return output(["git", *IDENTITY, *args], self.clone)

    def read_job(self) -> Job:
        paths = self.scratch / "paths"
        paths.write_text("\0".join(path for path in self.sources if (self.clone / path).is_file()))
        return Job(READ_ALL, ["xargs", "-0", "-a", str(paths), "cat", "--"])

    def cold_jobs(self) -> list[Job]:
        pack = [self.lexi, "pack", "--out", str(self.scratch / "pack")]
        return [
            self.read_job(),
            Job("lexi check, cold", [self.lexi, "check"], self.forget),
            Job("lexi pack, cold", pack, self.forget),
        ]

    def peer_jobs(self) -> list[Job]:
        return [
            Job(name, [part.format(out=self.scratch) for part in command])
            for name, command in PEERS.items()
            if shutil.which(command[0])
        ]

    def deps_jobs(self, directory: str) -> list[Job]:
        return [
            Job("madge", ["madge", "--json", "--extensions", "js,jsx,ts,tsx", directory]),
            Job("lexi deps --json, cold", [self.lexi, "deps", "--json"], self.forget),
        ]

    def warm_jobs(self) -> list[Job]:
        return [
            Job("lexi sync --staged, one file", [self.lexi, "sync", "--staged"], self.editor()),
            Job("lexi check, nothing changed", [self.lexi, "check"], self.commit),
            Job("lexi find, warm", [self.lexi, "find", "parse", "config", "options"]),
            Job(GIT_STATUS, ["git", "status"]),
        ]

    def forget(self) -> None:
        shutil.rmtree(self.clone / ".git" / "lexi", ignore_errors=True)
        shutil.rmtree(self.scratch / "pack", ignore_errors=True)

    def commit(self) -> None:
        """Commits the last edit, and lets every cache and git's index settle on the new HEAD."""
        self.git("commit", "-qm", "Edit")
        output([self.lexi, "check"], self.clone)
        output([self.lexi, "find", "--quiet", "config"], self.clone)
        self.git("status")

    def editor(self, count: int = 1) -> Callable[[], None]:
        """Stages one more comment in each of `count` source files of median size."""
        comments = {".py": "#", ".rs": "//", ".ts": "//", ".tsx": "//", ".c": "//"}
        files = [self.clone / path for path in self.sources if Path(path).suffix in comments]
        files = sorted(files, key=lambda file: file.lstat().st_size)[len(files) // 2 :][:count]
        numbers = itertools.count()

        def edit() -> None:
            for file in files:
                with file.open("a") as source:
                    source.write(f"{comments[file.suffix]} edit {next(numbers)}\n")
            self.git("add", "--force", *map(str, files))

        return edit


def compare_with_codegraph(bench: Bench, symbol: str, runs: int) -> None:
    """Times the first answer about callers, for which codegraph must index, and a later one."""
    os.environ["DO_NOT_TRACK"] = "1"
    index, callers = "codegraph init", "codegraph callers"
    refs = [bench.lexi, "refs", symbol, "--kind", "call"]

    def forget() -> None:
        shutil.rmtree(bench.clone / ".codegraph", ignore_errors=True)

    cold = [
        Job(index, ["codegraph", "init", "--yes"], forget),
        Job("lexi check, cold", [bench.lexi, "check"], bench.forget),
        Job("lexi refs, cold", refs, bench.forget),
    ]
    report(measure(cold, bench.clone, min(runs, 3)), [index])
    warm = [Job(callers, ["codegraph", "callers", symbol]), Job("lexi refs, warm", refs)]
    report(measure(warm, bench.clone, runs), [callers])
    forget()


def report(results: dict[str, Measurement], peers: list[str]) -> None:
    peers = [peer for peer in peers if peer in results]
    print("\n| Job | Time | Memory |" + "".join(f" ÷ {peer} |" for peer in peers))
    print("|---|---:|---:|" + "---:|" * len(peers))
    for name, result in results.items():
        ratios = "".join(f" {result.seconds / results[peer].seconds:.3g} |" for peer in peers)
        print(f"| {name} | {result.seconds * 1000:,.0f} ms | {result.megabytes:.0f} MB |{ratios}")


if __name__ == "__main__":
    main()
