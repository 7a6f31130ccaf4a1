"""Compares lexi's Python outlines with the definitions that Python's own `ast` reports.

python3 benches/python_entities.py --lexi target/release/lexi path/to/django
"""

import argparse
import ast
import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from measure import output

TARGET = 0.995
FILES_PER_RUN = 1000
EXAMPLES = 10


class Definition(NamedTuple):
    """A function, class or method, by its qualified name."""

    path: str
    name: str
    kind: str
    start: int
    end: int


def by_ast(path: str, node: ast.AST, scope: str = "", owner: str = "") -> Iterator[Definition]:
    """The definitions at any depth below `node`, which lies in a definition of kind `owner`."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef):
            function = "method" if owner == "class" else "function"
            kind = "class" if isinstance(child, ast.ClassDef) else function
            yield Definition(path, scope + child.name, kind, child.lineno, child.end_lineno or 0)
            yield from by_ast(path, child, f"{scope}{child.name}::", kind)
        elif not isinstance(child, ast.expr):
            yield from by_ast(path, child, scope, owner)


def by_lexi(lexi: Path, repository: Path, paths: list[str]) -> Iterator[Definition]:
    """The same definitions, as `lexi outline` gives them."""
    for first in range(0, len(paths), FILES_PER_RUN):
        batch = paths[first : first + FILES_PER_RUN]
        report = json.loads(output([lexi, "outline", "-q", "--json", "--", *batch], repository))
        for file in report["files"]:
            for it in file["entities"]:
                if it["kind"] in {"function", "class", "method"}:
                    yield Definition(file["path"], it["name"], it["kind"], it["start"], it["end"])


def compare(lexi: Path, repository: Path) -> bool:
    """Prints the comparison, and tells whether it meets the target."""
    paths = output(["git", "ls-files", "-z", "*.py"], repository).split("\0")[:-1]
    expected: set[Definition] = set()
    parsed: list[str] = []
    for path in paths:
        try:
            expected.update(by_ast(path, ast.parse((repository / path).read_bytes())))
        except (SyntaxError, ValueError):
            continue
        parsed.append(path)
    if not expected:
        raise SystemExit(f"{repository} has no Python definitions to compare")
    found = set(by_lexi(lexi, repository, parsed))
    share = len(expected & found) / len(expected)
    print(f"{repository.name}: {len(parsed)} files; `ast` rejects {len(paths) - len(parsed)} more")
    print(f"  same name, kind and lines: {len(expected & found)} of {len(expected)} ({share:.3%})")
    for label, differing in (("missed", expected - found), ("extra", found - expected)):
        print(f"  {label}: {len(differing)}")
        for it in sorted(differing)[:EXAMPLES]:
            print(f"    {it.path}:{it.start}-{it.end} {it.kind} {it.name}")
    return share >= TARGET


def main() -> None:
    """Exits with 1 if any repository falls short."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lexi", type=Path, required=True)
    parser.add_argument("repositories", type=Path, nargs="+")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    met = [compare(arguments.lexi.resolve(), path.resolve()) for path in arguments.repositories]
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
