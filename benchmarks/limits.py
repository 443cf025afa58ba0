"""How quickly input past each limit is refused, under a cap on memory and CPU time. Linux only.

uv run python -m benchmarks.limits
"""

import contextlib
import resource
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

import xlsxwriter

from benchmarks.process_cost import cost_of
from evenhand.formats import limits

MEMORY_CAP = 1024**3
SECONDS_CAP = 20


def cap() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS_CAP, SECONDS_CAP))


def packed(name: str, part: str, opening: bytes, megabytes: int) -> str:
    with (
        zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open(part, "w", force_zip64=True) as stream,
    ):
        stream.write(opening)
        for _ in range(megabytes):
            stream.write(b"x" * 2**20)
    return name


def files_past_the_limits() -> Iterator[tuple[str, str]]:
    with Path("huge.csv").open("wb") as file:
        file.write(b"utterance,response\n")
        file.truncate(limits.FILE_BYTES + 1)
    yield "file size", "huge.csv"
    too_many = limits.UNPACKED_WORKBOOK_BYTES // 2**20 + 1
    yield "unpacked workbook", packed("packed.xlsx", "xl/worksheets/sheet1.xml", b"", too_many)
    with xlsxwriter.Workbook("shared.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["utterance", *["x" * 32_000] * 100_000])
    yield "a workbook's shared text, 3 GB in all", "shared.xlsx"
    yield "a workbook's cell", packed("cell.xlsx", "xl/sharedStrings.xml", b"<sst><si><t>", 900)
    for label, length in (("cell", limits.CELL_CHARACTERS), ("line", limits.LINE_CHARACTERS)):
        Path("long.csv").write_text("utterance,response\nq," + "x" * (length + 1))
        yield f"a CSV {label}", "long.csv"
    for label, length in (("file", 300 * limits.MEGABYTE), ("value", limits.YAML_BYTES - 20)):
        Path("long.yaml").write_text("- utterance: " + "x" * length)
        yield f"a YAML {label}", "long.yaml"
    Path("many.yaml").write_text("- {a: b}\n" * (limits.YAML_VALUES // 3 + 1))
    yield "YAML keys and values", "many.yaml"
    Path("deep.yaml").write_text("[" * 1_000_000)
    yield "YAML nesting", "deep.yaml"
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 30))
    Path("aliases.yaml").write_text("a0: &a0 [x]\n" + "\n".join(levels))
    yield "YAML aliases", "aliases.yaml"


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        print("| Past the limit on | Exit | Seconds | CPU seconds | Peak MB | Message |")
        for label, file in files_past_the_limits():
            cost = cost_of(["test", file], before=cap)
            print(f"| {label} | {cost.cells} | {cost.last_words} |", flush=True)


if __name__ == "__main__":
    main()
