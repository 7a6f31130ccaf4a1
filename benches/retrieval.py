"""How often lexi points at the code that a real commit went on to change, beside BM25.

    python3 benches/retrieval.py --lexi target/release/lexi flask tokio vite

A task is a commit's subject, asked at the commit's parent, so that nothing later is visible. The
latest commits count that edit one or two source files and add or delete none. Three comparisons:

find   Every changed source file is in the top five. BM25 splits identifiers, reads path and
       text, and is shown only the source files; lexi has to tell those from the rest itself.
pack   Every changed line is in `lexi pack --for`, or in BM25's top files cut at the same budget.
       For an insertion, a line next to it will do.
index  BM25 over each path and its .aindex description, beside BM25 over paths alone.
"""

import argparse
import json
import math
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

from measure import output

TOP = 5
BUDGET = 8000

SOURCE = re.compile(r"\.(py|rs|go|[cm]?[jt]sx?|vue|svelte)$")
NOT_SOURCE = re.compile(
    r"(^|/)(_*tests?_*|tests-\w+|__tests_\w+|testing|e2e|fixtures|docs?|examples?|playground"
    r"|_*bench(es|marks)?_*|vendor)/|(^|/)(test_[^/]*|tests?\.\w+|conftest\.py)$"
    r"|[._](test|test-d|spec|config)\.\w+$"
)
# These subjects name no code.
ROUTINE = re.compile(r"\b(release|bump|revert|merge|prepare|version|v?\d+\.\d+\.\d+)\b", re.I)
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.M)
BLOCK = re.compile(r'^<[\w-]+ src="/([^"]*)"([^>\n]*)>$', re.M)

Words = Counter[str]


@dataclass(frozen=True)
class Task:
    commit: str
    parent: str
    subject: str
    files: Sequence[str]


class Repository:
    """A clone's history. Whatever is derived from a blob is derived once."""

    def __init__(self, root: Path, lexi: Path, scratch: Path) -> None:
        self.root, self.lexi, self.scratch = root, lexi, scratch
        self._words: dict[tuple[str, str], Words] = {}
        self._descriptions: dict[tuple[str, str], Words] = {}
        self._objects = subprocess.Popen(
            ["git", "cat-file", "--batch"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def git(self, *args: str) -> str:
        return output(["git", "-c", "core.quotePath=false", *args], self.root)

    def tasks(self) -> Iterator[Task]:
        """Newest first."""
        options = ["--no-merges", "--no-renames", "--name-status", "--format=%x00%H %P%n%s"]
        for record in self.git("log", "-3000", *options).split("\0")[1:]:
            ids, subject, *rows = record.split("\n")
            changes = [row.split("\t") for row in rows if row]
            sources = [(status, path) for status, path in changes if is_source(path)]
            if (
                1 <= len(sources) <= 2
                and all(status == "M" for status, _ in sources)
                and len(subject.split()) >= 3
                and not ROUTINE.search(subject)
            ):
                commit, parent = ids.split()
                yield Task(commit, parent, subject, [path for _, path in sources])

    def sources(self, commit: str) -> dict[str, str]:
        """The blob of each source file."""
        rows = (row.split("\t", 1) for row in self.git("ls-tree", "-r", commit).splitlines())
        return {path: row.split()[2] for row, path in rows if row[:3] == "100" and is_source(path)}

    def text(self, blob: str) -> str:
        requests, replies = self._objects.stdin, self._objects.stdout
        assert requests and replies
        requests.write(f"{blob}\n".encode())
        requests.flush()
        size = int(replies.readline().split()[2])
        return replies.read(size + 1)[:-1].decode(errors="replace")

    def contents(self, sources: Mapping[str, str]) -> dict[str, Words]:
        for path, blob in sources.items() - self._words.keys():
            self._words[path, blob] = words(f"{path} {self.text(blob)}")
        return {path: self._words[path, blob] for path, blob in sources.items()}

    def descriptions(self, sources: Mapping[str, str]) -> dict[str, Words]:
        if new := dict(sources.items() - self._descriptions.keys()):
            with tempfile.TemporaryDirectory(dir=self.scratch) as name:
                for path, blob in new.items():
                    Path(name, path).parent.mkdir(parents=True, exist_ok=True)
                    Path(name, path).write_text(self.text(blob), encoding="utf-8")
                report = output([self.lexi, "outline", "-q", "--json", "--", *new], Path(name))
            for file in json.loads(report)["files"]:
                path = file["path"]
                self._descriptions[path, new[path]] = words(f"{path} {file['description']}")
        return {path: self._descriptions[path, blob] for path, blob in sources.items()}

    def changed_lines(self, task: Task, path: str) -> list[set[int]]:
        """Sets of the parent's lines: a reader has to see one of each."""
        needed = []
        for start, length in HUNK.findall(
            self.git("diff", "-U0", task.parent, task.commit, "--", path)
        ):
            first, count = int(start), int(length or 1)
            needed += [{line} for line in range(first, first + count)] or [{first, first + 1}]
        return needed

    def tokens(self, text: str) -> int:
        (self.scratch / "counted").write_text(text, encoding="utf-8")
        report = output([self.lexi, "tokens", "--json", "counted"], self.scratch)
        return int(json.loads(report)["total"])


def is_source(path: str) -> bool:
    return bool(SOURCE.search(path)) and not NOT_SOURCE.search(path)


def words(text: str) -> Words:
    return Counter(word.lower() for word in WORD.findall(text))


path_words = cache(words)


def bm25(question: str, documents: Mapping[str, Words]) -> list[str]:
    """The paths that match, best first."""
    lengths = {path: document.total() for path, document in documents.items()}
    usual = sum(lengths.values()) / len(lengths)
    scores: dict[str, float] = {}
    for word in words(question):
        counts = {path: document[word] for path, document in documents.items() if word in document}
        rarity = math.log(1 + (len(documents) - len(counts) + 0.5) / (len(counts) + 0.5))
        for path, count in counts.items():
            share = count / (count + 1.2 * (0.25 + 0.75 * lengths[path] / usual))
            scores[path] = scores.get(path, 0) + rarity * share
    return sorted(scores, key=lambda path: (-scores[path], path))


def is_hit(task: Task, ranking: Sequence[str]) -> bool:
    return set(task.files) <= set(ranking[:TOP])


def compare_find(repository: Repository, task: Task) -> tuple[bool, bool]:
    command = ["find", "-q", "--json", f"--limit={TOP}", "--rev", task.parent, "--", task.subject]
    results = json.loads(output([repository.lexi, *command], repository.root))["results"]
    baseline = bm25(task.subject, repository.contents(repository.sources(task.parent)))
    return is_hit(task, [result["path"] for result in results]), is_hit(task, baseline)


def compare_pack(repository: Repository, task: Task) -> tuple[bool, bool]:
    needed = {path: repository.changed_lines(task, path) for path in task.files}
    command = ["pack", "-q", "--stdout", f"--budget={BUDGET}", f"--for={task.subject}"]
    pack = output([repository.lexi, *command, "--rev", task.parent], repository.root)
    if repository.tokens(pack) > BUDGET:
        raise SystemExit(f"the pack for {task.commit} is over its budget")
    is_packed = all(shows(pack, path, lines) for path, lines in needed.items())
    return is_packed, top_files_show(repository, task, needed)


def shows(pack: str, path: str, needed: Sequence[set[int]]) -> bool:
    shown: set[int] = set()
    for name, attributes in BLOCK.findall(pack):
        if name != path or 'view="outline"' in attributes:
            continue
        if not (ranges := re.search(r' lines="([^"]*)"', attributes)):
            return True
        for first, last in re.findall(r"(\d+)-(\d+)", ranges[1]):
            shown.update(range(int(first), int(last) + 1))
    return all(lines & shown for lines in needed)


def top_files_show(
    repository: Repository, task: Task, needed: Mapping[str, Sequence[set[int]]]
) -> bool:
    """Whether the budget reaches the last changed line. Bare text: no tags or line numbers."""
    sources = repository.sources(task.parent)
    text, missing = "", set(needed)
    for path in bm25(task.subject, repository.contents(sources)):
        lines = repository.text(sources[path]).split("\n")
        missing.discard(path)
        if not missing:
            last = max((min(choice) for choice in needed[path]), default=0)
            return repository.tokens(text + "\n".join(lines[:last])) <= BUDGET
        text += "\n".join(lines)
        if len(text) > 20 * BUDGET:
            break
    return False


def compare_index(repository: Repository, task: Task) -> tuple[bool, bool]:
    sources = repository.sources(task.parent)
    described = bm25(task.subject, repository.descriptions(sources))
    bare = bm25(task.subject, {path: path_words(path) for path in sources})
    return is_hit(task, described), is_hit(task, bare)


COMPARISONS = {
    "find": (compare_find, "lexi find", "BM25"),
    "pack": (compare_pack, "lexi pack", "BM25 files"),
    "index": (compare_index, "described", "paths"),
}


def print_row(name: str, outcomes: Sequence[Sequence[bool]]) -> None:
    shares = (f"{sum(column) / len(outcomes):.1%}" for column in zip(*outcomes, strict=True))
    print(f"| {name} | {len(outcomes)} | {' | '.join(shares)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--lexi", type=Path, required=True)
    parser.add_argument("--tasks", type=int, default=80, help="from each repository")
    parser.add_argument("--only", choices=COMPARISONS, action="append")
    parser.add_argument("repositories", type=Path, nargs="+", help="clones with their history")
    arguments = parser.parse_args()

    chosen = [COMPARISONS[name] for name in arguments.only or COMPARISONS]
    titles = [title for _, *pair in chosen for title in pair]
    print(f"| Repository | Tasks | {' | '.join(titles)} |\n|---|{'--:|' * (len(titles) + 1)}")
    everything = []
    with tempfile.TemporaryDirectory() as scratch:
        for root in arguments.repositories:
            repository = Repository(root, arguments.lexi.resolve(), Path(scratch))
            outcomes = [
                [outcome for compare, *_ in chosen for outcome in compare(repository, task)]
                for task in islice(repository.tasks(), arguments.tasks)
            ]
            print_row(root.resolve().name, outcomes)
            everything += outcomes
    print_row("all", everything)


if __name__ == "__main__":
    main()
