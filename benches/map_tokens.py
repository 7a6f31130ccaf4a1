"""Counts the tokens of the relationship maps in each format, and has TOON's reference decode them.

npm install --prefix TOOLS @toon-format/cli
python3 benches/map_tokens.py --lexi target/release/lexi --tools TOOLS path/to/app

Each TOON map must decode, in strict mode, to what its JSON twin holds.
"""

import argparse
import json
import tempfile
from pathlib import Path

from measure import output

TARGET = 0.40
DELIMITERS = ("comma", "tab", "pipe")
LISTS = {"uses", "usedBy", "users", "exports", "classes", "tokens", "files"}


def as_json(value: object, key: str = "") -> object:
    """A decoded TOON map in the shape of the JSON one."""
    if isinstance(value, dict):
        return {name: as_json(item, name) for name, item in value.items()}
    if isinstance(value, list) and key == "components":
        return {row.pop("name"): as_json(row) for row in value}
    if isinstance(value, list):
        return [as_json(item) for item in value]
    if isinstance(value, str) and key in LISTS:
        return value.split(" ") if value else []
    if isinstance(value, str) and value.startswith("relationships/"):
        return value.removesuffix(".toon") + ".json"
    return value


def count(lexi: Path, folder: Path) -> int:
    """The tokens of all files in `folder`."""
    report = json.loads(output([lexi, "tokens", "--json"], folder))
    return sum(file["tokens"] for file in report["files"])


def compare(lexi: Path, tools: Path, app: Path, scratch: Path) -> bool:
    """Prints one line, and tells whether the saving meets the target."""
    output([lexi, "graph", "-q", "--format", "json", "--out", scratch / "json"], app)
    (scratch / "compact").mkdir()
    expected = {}
    for path in (scratch / "json").rglob("*.json"):
        expected[path.stem] = json.loads(path.read_text(encoding="utf-8"))
        compact = json.dumps(expected[path.stem], separators=(",", ":"), ensure_ascii=False)
        (scratch / "compact" / path.name).write_text(compact, encoding="utf-8")
    for delimiter in DELIMITERS:
        flags = ["--format", "toon", "--delimiter", delimiter]
        output([lexi, "graph", "-q", *flags, "--out", scratch / delimiter], app)
        maps = (scratch / delimiter).rglob("*.toon")
        decoder = tools / "node_modules/.bin/toon"
        decoded = {it.stem: json.loads(output([decoder, "--decode", it], scratch)) for it in maps}
        if as_json(decoded) != expected:
            raise SystemExit(f"{app}: with {delimiter}s, the TOON maps decode to other data")
    toon, indented, packed = (count(lexi, scratch / name) for name in ("comma", "json", "compact"))
    print(
        f"{app.name}: TOON {toon}, JSON {indented} ({1 - toon / indented:.1%} saved), "
        f"compact JSON {packed} ({1 - toon / packed:.1%} saved)"
    )
    return 1 - toon / indented >= TARGET


def main() -> None:
    """Exits with 1 if any app falls short."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lexi", type=Path, required=True)
    parser.add_argument("--tools", type=Path, required=True, help="a folder with node_modules")
    parser.add_argument("apps", type=Path, nargs="+")
    arguments = parser.parse_args()
    lexi, tools = arguments.lexi.resolve(), arguments.tools.resolve()
    met = []
    for app in arguments.apps:
        with tempfile.TemporaryDirectory() as scratch:
            met.append(compare(lexi, tools, app.resolve(), Path(scratch)))
    raise SystemExit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
