"""Replays a repository's real merges with indexes on both sides, and counts the friction.

For each merge whose sources do not conflict, the merge base and both parents are committed again
through lexi's hooks, and then merged: once as plain text, as a server would, and once with lexi's
merge driver. It fails if the driver leaves a content conflict in an output, or if fewer than 90%
of the merge commits are fresh as committed.

    python benches/merge_replay.py --lexi target/release/lexi PATH/TO/flask
"""

import argparse
import os
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import output

MIN_FRESH_SHARE = 0.9


@dataclass(frozen=True)
class Merge:
    """The commits of a real merge."""

    commit: str
    base: str
    ours: str
    theirs: str


class Replay:
    """A scratch clone with lexi's hooks and merge driver installed."""

    def __init__(self, source: Path, clone: Path, digits: str) -> None:
        output(["git", "clone", "--quiet", "--shared", source, clone], clone.parent)
        self.clone = clone
        self.tip = self.git("rev-parse", "HEAD")
        self.git("config", "user.name", "Replay")
        self.git("config", "user.email", "replay@example.com")
        self.git("config", "maintenance.auto", "false")
        output(["lexi", "init", "--quiet", "--digits", digits], clone)
        self.git("commit", "--quiet", "--all", "--message", "Add lexi")
        self.setup = self.git("rev-parse", "HEAD")

    def git(self, *args: str) -> str:
        return output(["git", *args], self.clone).strip()

    def succeeds(self, *command: str) -> bool:
        return subprocess.run(command, cwd=self.clone, capture_output=True).returncode == 0

    def merges(self) -> Iterator[Merge]:
        """Newest first, those where both sides moved and git merges the sources cleanly."""
        for line in self.git("rev-list", "--merges", "--parents", self.tip).splitlines():
            commit, *parents = line.split()
            if len(parents) == 2 and self.succeeds("git", "merge-tree", "--write-tree", *parents):
                bases = self.git("merge-base", "--all", *parents).split()
                if len(bases) == 1 and bases[0] not in parents:
                    yield Merge(commit, bases[0], *parents)

    def indexed(self, sources: str, parent: str) -> str:
        """A child of `parent` with the tree of `sources`, and the outputs that the hook stages."""
        self.git("update-ref", "--no-deref", "HEAD", parent)
        self.git("read-tree", "--reset", "-u", sources)
        self.git("checkout", self.setup, "--", ".lexi/config.yaml", ".gitattributes")
        self.git("commit", "--quiet", "--allow-empty", "--message", sources)
        return self.git("rev-parse", "HEAD")

    def run(self, merge: Merge) -> list[str]:
        """What happened in one merge."""
        base = self.indexed(merge.base, self.setup)
        theirs = self.indexed(merge.theirs, base)
        ours = self.indexed(merge.ours, base)
        as_text = ["-c", "merge.lexi.driver=git merge-file %A %O %B"]
        events = []
        if not self.succeeds("git", *as_text, "merge-tree", "--write-tree", ours, theirs):
            events.append("conflict without the driver")

        if not self.succeeds("git", "merge", "--no-edit", theirs):
            states = {line[:2] for line in self.git("status", "--porcelain").splitlines()}
            if states & {"UU", "AA"}:
                self.git("merge", "--abort")
                return [*events, "content conflict"]
            output(["lexi", "sync", "--staged", "--quiet"], self.clone)
            self.git("commit", "--quiet", "--no-edit")
            events.append("resolved by sync --staged")
        elif self.succeeds("lexi", "check", "--rev", "HEAD", "--full"):
            events.append("fresh as committed")
        else:
            events.append("mended by post-merge")
            print(self.git("diff", "--cached", "--unified=0"))
        if not self.succeeds("lexi", "check", "--staged", "--full"):
            events.append("left stale")
        return events


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("repository", type=Path, help="a clone with its history")
    parser.add_argument("--lexi", type=Path, required=True)
    parser.add_argument("--merges", type=int, default=100)
    parser.add_argument("--digits", choices=["exact", "1", "2"], default="exact")
    args = parser.parse_args()
    # Git must find this lexi, and none of the user's own hooks.
    os.environ["PATH"] = f"{args.lexi.resolve().parent}{os.pathsep}{os.environ['PATH']}"
    os.environ["GIT_CONFIG_GLOBAL"] = os.devnull

    totals: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        replay = Replay(args.repository.resolve(), Path(scratch) / "clone", args.digits)
        for _, merge in zip(range(args.merges), replay.merges(), strict=False):
            events = replay.run(merge)
            totals.update(["merges", *events])
            if "fresh as committed" not in events or "left stale" in events:
                print(f"{merge.commit[:10]}: {', '.join(events)}", flush=True)

    for event in (
        "merges",
        "conflict without the driver",
        "content conflict",
        "fresh as committed",
        "mended by post-merge",
        "resolved by sync --staged",
        "left stale",
    ):
        print(f"{totals[event]:5}  {event}")
    if not totals["merges"]:
        raise SystemExit("this history has no merge to replay")
    is_fresh_enough = totals["fresh as committed"] >= MIN_FRESH_SHARE * totals["merges"]
    if totals["content conflict"] or totals["left stale"] or not is_fresh_enough:
        raise SystemExit("the target was missed")


if __name__ == "__main__":
    main()
