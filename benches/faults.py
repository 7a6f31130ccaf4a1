"""Breaks `lexi sync` on a real repository in every way that a machine can, and checks the result.

After each fault, every output must be whole, as it was or as it should be, and no other file may
be in the working tree. The next run must then write exactly what an undisturbed one does.

python3 benches/faults.py --lexi target/release/lexi path/to/vite
"""

import argparse
import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from measure import output

Files = dict[Path, bytes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--lexi", type=Path, default=Path("target/release/lexi"))
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--small-disk", type=Path, help="a folder on a file system to fill up")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.small_disk) as scratch:
        trial = Trial(str(args.lexi.resolve()), args.repository.resolve(), Path(scratch))
        trial.repeat("killed at a random moment", trial.kill, args.kills)
        trial.repeat("cache and state damaged", trial.damage, 20)
        trial.repeat("eight syncs at once", trial.race, 10)
        if args.small_disk:
            trial.repeat("disk full", trial.fill, 20)


class Trial:
    def __init__(self, lexi: str, repository: Path, scratch: Path) -> None:
        self.lexi, self.scratch, self.clone = lexi, scratch, scratch / "clone"
        self.random = random.Random(0)
        output(["git", "clone", "-q", "--shared", repository, self.clone], scratch)
        self.sources = set(output(["git", "ls-files", "-z"], self.clone).split("\0"))
        start = time.perf_counter()
        output([lexi, "sync", "--quiet"], self.clone)
        self.seconds = time.perf_counter() - start
        self.expected = self.outputs()

    def repeat(self, name: str, fault: Callable[[], bool], times: int) -> None:
        """`fault` returns whether it really stopped or changed something."""
        struck = 0
        for _ in range(times):
            before = self.spoil_outputs()
            struck += fault()
            for path, found in self.outputs().items():
                if found not in (before.get(path), self.expected.get(path)):
                    raise SystemExit(f"{name}: {path} is torn or stray")
            output([self.lexi, "sync", "--quiet"], self.clone)
            if self.outputs() != self.expected:
                raise SystemExit(f"{name}: the next run is wrong")
        print(f"{name}: {times} trials, of which {struck} struck, and all were sound")

    def outputs(self) -> Files:
        """Every file in the working tree that is no source."""
        found = output(["git", "ls-files", "-z", "--cached", "--others"], self.clone).split("\0")
        paths = (self.clone / path for path in set(found) - self.sources)
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def spoil_outputs(self) -> Files:
        """Leaves a sync some files to create and some to replace."""
        for path, text in self.expected.items():
            if self.random.random() < 0.5:
                path.unlink()
            elif self.random.random() < 0.1:
                path.write_bytes(text + b"\n")
        return self.outputs()

    def local_files(self) -> list[Path]:
        local = self.clone / ".git" / "lexi"
        return [*local.glob("cache/*"), *local.glob("state")]

    def start(self) -> "subprocess.Popen[bytes]":
        command = [self.lexi, "sync", "--quiet"]
        return subprocess.Popen(command, cwd=self.clone, stderr=subprocess.PIPE)

    def kill(self) -> bool:
        for file in self.local_files():
            file.unlink()
        process = self.start()
        time.sleep(self.random.uniform(0, self.seconds))
        process.kill()
        process.communicate()
        return process.returncode < 0

    def damage(self) -> bool:
        files = self.local_files()
        for file in files:
            data = bytearray(file.read_bytes())
            for _ in range(min(len(data), self.random.choice([1, 10, 1000]))):
                data[self.random.randrange(len(data))] ^= self.random.randrange(1, 256)
            file.write_bytes(data[: self.random.choice([None, None, len(data) // 2, 0])])
        return bool(files)

    def race(self) -> bool:
        for process in [self.start() for _ in range(8)]:
            _, errors = process.communicate()
            if process.returncode != 0:
                raise SystemExit(f"one of eight syncs failed: {errors.decode()}")
        return True

    def fill(self) -> bool:
        filler = self.scratch / "filler"
        with filler.open("wb", buffering=0) as file:
            with suppress(OSError):
                while file.write(bytes(1 << 16)):
                    pass
            file.truncate(max(0, file.tell() - self.random.randrange(1 << 21)))
        process = self.start()
        _, errors = process.communicate()
        filler.unlink()
        if process.returncode != 0 and (process.returncode != 2 or b"space" not in errors):
            raise SystemExit(f"a full disk was not named: {errors.decode()}")
        return process.returncode != 0


if __name__ == "__main__":
    main()
