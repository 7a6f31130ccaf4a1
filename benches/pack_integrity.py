"""Packs real repositories and checks the result against the format's promises.

Every `start_line` is on its block's tag, every position in the deep index resolves, no sandwich is
over its limits, and unpacking gives back each file's text. It exits with 1 if any check fails.
"""

import argparse
import csv
import hashlib
import html
import json
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import output

OPENING = re.compile(r'<[\w-]+ src="([^"]*)" mod_time="\d{4}-\d\d-\d\d \d\d:\d\d:\d\dZ".*>')
LIMITS = [(80_000, None), (6_000, 1_000)]

# What was checked, whether it held, and where.
Check = tuple[str, bool, str]


@dataclass(frozen=True)
class Pack:
    """A pack on disk, with the rows of its index split into cells."""

    folder: Path
    files: list[list[str]]
    entities: list[list[str]]
    sandwiches: list[dict[str, Any]]

    @staticmethod
    def load(folder: Path) -> "Pack":
        index = json.loads((folder / "sandwiches_index.json").read_bytes())
        deep = json.loads((folder / "sandwiches_structure.json").read_bytes())
        files, entities = (list(csv.reader(index[key])) for key in ("files", "entities"))
        return Pack(folder, files, entities, deep["sandwiches"])


def check_sandwiches(pack: Pack, max_size: int) -> Iterator[Check]:
    for sandwich in pack.sandwiches:
        content = (pack.folder / sandwich["file"]).read_bytes()
        yield "sandwiches within their size", len(content) <= max_size, sandwich["file"]
        lines = content.decode().split("\n")
        for block in sandwich["blocks"]:
            name = pack.files[block["file_id"]][1]
            tag = OPENING.fullmatch(lines[block["start_line"] - 1])
            yield (
                "start lines on their tag",
                tag is not None and html.unescape(tag[1]) == name,
                name,
            )


def check_positions(pack: Pack) -> Iterator[Check]:
    listed: Counter[int] = Counter()
    for block in (block for sandwich in pack.sandwiches for block in sandwich["blocks"]):
        file_id, name = pack.files[block["file_id"]][:2]
        listed.update(block["entities"])
        for position in block["entities"]:
            yield "entities in their own file", pack.entities[position][3] == file_id, name
        for position in block["calls"] + [at for at in block["imports"] if isinstance(at, int)]:
            yield "calls and imports that resolve", 0 <= position < len(pack.entities), name
        for module in block["modules"]:
            if found := re.search(r":(\d+)$", module):
                yield "modules that resolve", int(found[1]) < len(pack.files), name
    for position, entity in enumerate(pack.entities):
        yield "entities in exactly one block", listed[position] == 1, entity[2]


def check_texts(pack: Pack, repository: Path, restored: Path) -> Iterator[Check]:
    line_counts = []
    for _, name, md5, _, _ in pack.files:
        text = (restored / name[1:]).read_bytes()
        line_counts.append(len(text.removesuffix(b"\n").split(b"\n")))
        yield "files with their md5", hashlib.md5(text).hexdigest() == md5, name
        try:
            original = (repository / name[1:]).read_bytes().decode("utf-8-sig")
        except UnicodeDecodeError:
            continue  # Only lexi knows which encoding it guessed.
        yield "UTF-8 files restored", text.decode() == original.replace("\r\n", "\n"), name
    for _, _, name, file_id, lines, _ in pack.entities:
        first, last = map(int, lines.split("-"))
        yield "entities within their file", 1 <= first <= last <= line_counts[int(file_id)], name


def check_tokens(lexi: Path, pack: Pack, stated: int, max_tokens: int | None) -> Iterator[Check]:
    """Counts each sandwich afresh, where `lexi pack` adds up the counts of its pieces."""
    (pack.folder / ".gitignore").unlink()
    names = [sandwich["file"] for sandwich in pack.sandwiches]
    counted = json.loads(output([lexi, "tokens", "--json", *names], pack.folder))
    tokens = {file["path"]: file["tokens"] for file in counted["files"]}
    yield "exact token totals", sum(tokens.values()) == stated, f"{stated} stated"
    if max_tokens:
        for name in names:
            yield "sandwiches within their tokens", tokens[name] <= max_tokens, name


def check(lexi: Path, repository: Path, max_size: int, max_tokens: int | None) -> Iterator[Check]:
    with tempfile.TemporaryDirectory() as scratch:
        folder, restored = Path(scratch, "pack"), Path(scratch, "restored")
        limits = [f"--max-size={max_size}"] + ([f"--max-tokens={max_tokens}"] if max_tokens else [])
        report = json.loads(
            output([lexi, "pack", "-q", "--json", "-o", folder, *limits], repository)
        )
        output([lexi, "unpack", folder, "--out", restored], repository)
        pack = Pack.load(folder)
        yield from check_sandwiches(pack, max_size)
        yield from check_positions(pack)
        yield from check_texts(pack, repository, restored)
        yield from check_tokens(lexi, pack, report["tokens"], max_tokens)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lexi", type=Path, required=True)
    parser.add_argument("repositories", type=Path, nargs="+")
    arguments = parser.parse_args()
    has_failed = False
    for repository in arguments.repositories:
        for max_size, max_tokens in LIMITS:
            print(f"{repository.name}, at most {max_size} bytes and {max_tokens or 'any'} tokens")
            checks = list(check(arguments.lexi.resolve(), repository, max_size, max_tokens))
            for kind, count in Counter(kind for kind, _, _ in checks).items():
                failures = [place for of, holds, place in checks if of == kind and not holds]
                has_failed |= bool(failures)
                print(f"  {count - len(failures)}/{count} {kind}", *failures[:3], sep="  ")
    return int(has_failed)


if __name__ == "__main__":
    raise SystemExit(main())
