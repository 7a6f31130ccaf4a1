"""Measures how many source files get a description worth reading.

A description counts if it quotes the file's own words or names something that the file declares,
exports or tests. That is checked against the file's text and outline, not taken on trust.

The share is given twice: for all source files, and without stubs such as `export default 1`, which
are no longer than a description and often have neither words nor names. Exits 1 if the second is
below the target, or if any description quotes a licence header.
"""

import argparse
import json
import re
from dataclasses import dataclass
from pathlib import Path

from measure import output

TARGET = 0.95
STUB_TOKENS = 50

# The languages that have entities.
OUTLINED = frozenset(
    {"rust", "python", "javascript", "typescript", "tsx", "vue", "svelte", "astro", "php", "shell"}
    | {"go", "java", "c", "c-header", "cpp", "csharp", "ruby", "kotlin", "swift"}
)

LICENCE_HEADER = re.compile(
    r"copyright\s+(\(c\)|©|\d{4})|©\s*\d{4}|all rights reserved|licensed (under|to)|spdx-"
    r"|permission is hereby|is free software|redistribution and use|this file is part of",
    re.IGNORECASE,
)

# What a file imports or calls says something, but it is neither its own words nor its own names.
IMPORTS = re.compile(r"(Top-level code that (uses|calls)|Uses|Calls) `.*")


@dataclass(frozen=True)
class File:
    """One file of `lexi outline --json`."""

    path: str
    language: str | None
    tokens: int
    description: str
    names: frozenset[str]


def outlines(lexi: Path, repository: Path) -> list[File]:
    """Every file that an index lists."""
    report = json.loads(output([lexi, "outline", "--json", "--quiet", "."], repository))
    return [
        File(
            file["path"],
            file.get("language"),
            file["tokens"],
            file["description"],
            frozenset(re.split(r"::|\.", entity["name"])[-1] for entity in file["entities"]),
        )
        for file in report["files"]
    ]


def letters(text: str) -> str:
    """`text` without case or punctuation, so that `test_empty_input` holds "empty input"."""
    return re.sub(r"[\W_]+", "", text.lower())


def is_informative(file: File, repository: Path) -> bool:
    """Whether the description has names or words from the file, beyond the file's own name."""
    description = IMPORTS.sub("", file.description)
    spans = re.findall(r"`([^`(]+)[^`]*`", description)
    names = {name for span in spans for name in span.split()}
    if names & file.names:
        return True
    text = letters((repository / file.path).read_text(encoding="utf-8", errors="replace"))
    stem = letters(Path(file.path).stem)
    words = description.split()
    phrases = [" ".join(words[at : at + 3]) for at in range(len(words) - 2)]
    cases = re.split(r"[,;]", description.partition(":")[2]) if "Tests" in description else []
    quotes = (letters(quote) for quote in [*names, *phrases, *cases])
    return any(quote not in ("", stem) and quote in text for quote in quotes)


def share(sources: list[File], poor: list[File], tokens: int) -> float:
    """The share of the sources longer than `tokens` that are not poorly described."""
    total = sum(file.tokens > tokens for file in sources)
    return 1 - sum(file.tokens > tokens for file in poor) / total if total else 0.0


def main() -> int:
    """Prints one row a repository."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lexi", type=Path, required=True, help="the program to measure")
    parser.add_argument("--list", action="store_true", help="print each file that falls short")
    parser.add_argument("repositories", type=Path, nargs="+")
    arguments = parser.parse_args()

    print("| Repository | Source files | Own words or names | Without stubs | Licence headers |")
    print("|---|---|---|---|---|")
    is_met = True
    for repository in arguments.repositories:
        files = outlines(arguments.lexi.resolve(), repository)
        sources = [file for file in files if file.language in OUTLINED]
        poor = [file for file in sources if not is_informative(file, repository)]
        legal = [file for file in files if LICENCE_HEADER.search(file.description)]
        overall, substantial = share(sources, poor, 0), share(sources, poor, STUB_TOKENS)
        name = repository.resolve().name
        print(f"| {name} | {len(sources)} | {overall:.1%} | {substantial:.1%} | {len(legal)} |")
        if arguments.list:
            for file in poor + legal:
                print(f"    {file.path}: {file.description}")
        is_met = is_met and substantial >= TARGET and not legal
    return 0 if is_met else 1


if __name__ == "__main__":
    raise SystemExit(main())
