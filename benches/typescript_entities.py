"""Compares lexi's outlines with the functions, classes and methods that TypeScript parses.

npm install --prefix TOOLS typescript@5
python3 benches/typescript_entities.py --lexi target/release/lexi --tools TOOLS path/to/vite

A definition is found if lexi has an entity with its name and its last line, in the same file.
"""

import argparse
import json
import subprocess
from collections import defaultdict
from pathlib import Path

from measure import output

TARGET = 0.995
EXTENSIONS = ("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts")
FILES_PER_RUN = 1000
EXAMPLES = 20


def by_compiler(tools: Path, repository: Path, paths: list[str]) -> list[tuple[str, str, int]]:
    """The path, name and last line of each definition."""
    command: list[str | Path] = ["node", Path(__file__).resolve().with_suffix(".mjs"), tools]
    printed = subprocess.check_output(command, cwd=repository, input="\0".join(paths).encode())
    return [(it["path"], it["name"], it["end"]) for it in json.loads(printed)]


def by_lexi(lexi: Path, repository: Path, paths: list[str]) -> dict[tuple[str, int], list[str]]:
    """The qualified names of the entities that end on each line of each file."""
    names = defaultdict(list)
    for first in range(0, len(paths), FILES_PER_RUN):
        batch = paths[first : first + FILES_PER_RUN]
        report = json.loads(output([lexi, "outline", "-q", "--json", "--", *batch], repository))
        for file in report["files"]:
            for entity in file["entities"]:
                names[file["path"], entity["end"]].append(entity["name"])
    return names


def compare(lexi: Path, tools: Path, repository: Path) -> bool:
    """Prints the comparison, and tells whether it meets the target."""
    listed = output(["git", "ls-files", "-z", *(f"*.{it}" for it in EXTENSIONS)], repository)
    files = (repository / path for path in listed.split("\0")[:-1])
    paths = [
        str(it.relative_to(repository)) for it in files if it.is_file() and not it.is_symlink()
    ]
    expected = by_compiler(tools, repository, paths)
    if not expected:
        raise SystemExit(f"{repository} has no definitions to compare")
    found = by_lexi(lexi, repository, paths)
    missed = [
        (path, name, end)
        for path, name, end in expected
        if not any(
            it == name or it.endswith((f"::{name}", f".{name}"))
            for it in found.get((path, end), [])
        )
    ]
    share = 1 - len(missed) / len(expected)
    print(f"{repository.name}: {len(paths)} files")
    print(
        f"  same name and last line: {len(expected) - len(missed)} of {len(expected)} ({share:.3%})"
    )
    for path, name, end in missed[:EXAMPLES]:
        print(f"    missed {path}:{end} {name}")
    return share >= TARGET


def main() -> None:
    """Exits with 1 if any repository falls short."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lexi", type=Path, required=True)
    parser.add_argument("--tools", type=Path, required=True, help="a folder with node_modules")
    parser.add_argument("repositories", type=Path, nargs="+")
    arguments = parser.parse_args()
    lexi, tools = arguments.lexi.resolve(), arguments.tools.resolve()
    met = [compare(lexi, tools, path.resolve()) for path in arguments.repositories]
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
