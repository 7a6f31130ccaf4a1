"""Compares the edges of `lexi deps` with those that the TypeScript compiler resolves.

npm install --prefix TOOLS typescript@5 madge
python3 benches/typescript_edges.py --lexi target/release/lexi --tools TOOLS path/to/vite

The repositories should have nothing installed. `--runs N` also times a cold run beside madge, and
deletes lexi's cache in each repository to do so.
"""

import argparse
import json
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import TypedDict

from measure import Job, measure, output

TARGET = 0.995
FILES_PER_RUN = 1000
SCRIPTS = (".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs")


class Import(TypedDict):
    """An import with its lines, and the file that the compiler found for it."""

    specifier: str
    first: int
    last: int
    target: str | None


Edge = tuple[str, str]


def by_compiler(tools: Path, repository: Path, scripts: list[str]) -> dict[str, list[Import]]:
    """The imports of each script."""
    command = ["node", str(Path(__file__).resolve().with_suffix(".mjs")), str(tools)]
    report = subprocess.check_output(command, cwd=repository, input="\0".join(scripts), text=True)
    imports: dict[str, list[Import]] = json.loads(report)
    return imports


def by_lexi(lexi: Path, repository: Path, scripts: list[str]) -> dict[Edge, list[int]]:
    """Each edge with its lines. Naming the files brings in those of collapsed trees too."""
    edges: dict[Edge, list[int]] = {}
    for first in range(0, len(scripts), FILES_PER_RUN):
        batch = scripts[first : first + FILES_PER_RUN]
        report = json.loads(output([lexi, "deps", "-q", "--json", "--", *batch], repository))
        for path, file in report["files"].items():
            edges.update({(path, used): lines for used, lines in file["lines"]["uses"].items()})
    return edges


def explain(used: str, lines: list[int], imports: list[Import]) -> str:
    """Why the compiler has no edge to `used` for the imports on `lines`."""
    there = [it for it in imports if any(it["first"] <= line <= it["last"] for line in lines)]
    targets = [it["target"] for it in there if it["target"]]
    if not there:
        return "a glob, URL, template or other use that is no import to the compiler"
    if not used.endswith((*SCRIPTS, ".json")):
        return "a style sheet, component or asset"
    if any(".d." in target for target in targets):
        return "the script behind a declaration file"
    if any("?" in it["specifier"] for it in there):
        return "a specifier with a query"
    if len(targets) == len(there):
        return "the compiler chose another file"
    if any(it["specifier"].startswith(".") for it in there):
        return "a relative path that the compiler does not resolve"
    return "a workspace package, bundler alias or web root, which needs an install or a bundler"


def compare(lexi: Path, tools: Path, repository: Path, examples: int) -> bool:
    """Prints the comparison, and tells whether it meets the target."""
    listed = output(["git", "ls-files", "-z"], repository).split("\0")[:-1]
    own = {path for path in listed if "node_modules" not in path.split("/")}
    scripts = sorted(path for path in own if path.endswith(SCRIPTS))
    imports = by_compiler(tools, repository, scripts)
    expected = {
        (path, target)
        for path in scripts
        for it in imports[path]
        if (target := it["target"]) and target in own and target != path
    }
    if not expected:
        raise SystemExit(f"{repository} has no edges to compare")
    found = by_lexi(lexi, repository, scripts)
    groups: dict[str, list[Edge]] = defaultdict(list, missed=sorted(expected - found.keys()))
    for path, used in sorted(found.keys() - expected):
        groups[f"extra, {explain(used, found[path, used], imports[path])}"].append((path, used))

    shared = len(expected & found.keys())
    print(f"{repository.name}: {shared} of {len(expected)} edges ({shared / len(expected):.2%})")
    for label, edges in groups.items():
        print(f"  {label}: {len(edges)}")
        for path, used in edges[:: max(1, len(edges) // examples)][:examples]:
            print(f"    {path} -> {used}")
    return shared / len(expected) >= TARGET


def time_cold(lexi: Path, tools: Path, repository: Path, runs: int) -> None:
    """Prints how long lexi and madge take to give the whole graph as JSON."""
    git_directory = output(["git", "rev-parse", "--git-common-dir"], repository).strip()
    cache = repository / git_directory / "lexi" / "cache"
    madge = [str(tools / "node_modules/.bin/madge"), "--json", "--extensions", "ts,tsx,js,jsx"]
    if (repository / "tsconfig.json").exists():
        madge += ["--ts-config", "tsconfig.json"]
    jobs = [
        Job(
            "lexi", [str(lexi), "deps", "--json"], lambda: shutil.rmtree(cache, ignore_errors=True)
        ),
        Job("madge", [*madge, "."]),
    ]
    results = measure(jobs, repository, runs)
    for name, result in results.items():
        print(f"  {name}: {result.seconds:.3f} s, {result.megabytes:.0f} MB")
    print(f"  madge / lexi: {results['madge'].seconds / results['lexi'].seconds:.1f}")


def main() -> None:
    """Exits with 1 if any repository falls short."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lexi", type=Path, required=True)
    parser.add_argument("--tools", type=Path, required=True, help="a folder with node_modules")
    parser.add_argument("--examples", type=int, default=3, help="edges to show of each kind")
    parser.add_argument("--runs", type=int, default=0, help="timed runs beside madge")
    parser.add_argument("repositories", type=Path, nargs="+")
    arguments = parser.parse_args()
    lexi, tools = arguments.lexi.resolve(), arguments.tools.resolve()
    met = []
    for repository in arguments.repositories:
        met.append(compare(lexi, tools, repository.resolve(), max(1, arguments.examples)))
        if arguments.runs:
            time_cold(lexi, tools, repository.resolve(), arguments.runs)
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
