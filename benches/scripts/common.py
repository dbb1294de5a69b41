"""What the scripts of this folder share: calling a program, loading the machine, and stored tables."""

import contextlib
import dataclasses
import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUITES = Path("benches/scripts/suites")
STORED = ROOT / "docs/figures"


@dataclasses.dataclass
class Table:
    """A table of text, with the commands and the machine that it came from."""

    commands: list[str]
    machine: str
    head: list[str]
    rows: list[list[str]]

    def store(self, file: Path) -> None:
        file.write_text(json.dumps(dataclasses.asdict(self), indent=1, ensure_ascii=False) + "\n", "utf-8")

    @staticmethod
    def load(file: Path) -> "Table":
        return Table(**json.loads(file.read_text("utf-8")))

    def grid(self) -> str:
        """The head and rows in Markdown."""
        lines = [f"| {' | '.join(cells)} |" for cells in [self.head, *self.rows]]
        return "\n".join([lines[0], "|---" * len(self.head) + "|", *lines[1:]])

    def markdown(self) -> str:
        commands = "".join(f"    {command}\n" for command in self.commands)
        return f"{commands}    # {self.machine}\n\n{self.grid()}"


def call(words: Sequence[str | Path], statuses: Sequence[int] = (0,), simd: str | None = None) -> str:
    """The output of a command that runs in the repository's root. Any other status ends the script."""
    env = dict(os.environ, SWARMBENCH_SIMD=simd) if simd else None
    try:
        done = subprocess.run(words, cwd=ROOT, env=env, stdout=subprocess.PIPE, encoding="utf-8", check=False)
    except OSError as error:
        sys.exit(f"error: {words[0]}: {error.strerror}")
    if done.returncode not in statuses:
        sys.exit(f"error: status {done.returncode} from: {' '.join(map(str, words))}")
    return done.stdout


def machine_of(run_file: Path) -> str:
    """The hardware, vector level and commit of a run file."""
    machine = json.loads(run_file.read_text("utf-8"))["machines"][-1]
    facts = [machine["cpu"], f"{machine['cores']} cores", machine["simd"]]
    if machine["commit"] != "unknown":
        facts.append(f"commit {machine['commit']}")
    if machine["profile"] != "release":
        facts.append("DEBUG BUILD")
    return ", ".join(facts)


def whole_path(text: str) -> Path:
    return Path(text).resolve()


@contextlib.contextmanager
def busy_processes(count: int) -> Iterator[None]:
    """Keeps so many cores, and the memory bus, busy."""
    loop = "a = bytearray(30_000_000)\nwhile True: a[:] = a[::-1]"
    processes = [subprocess.Popen([sys.executable, "-c", loop]) for _ in range(count)]
    try:
        yield
    finally:
        for process in processes:
            process.kill()
            process.wait()
