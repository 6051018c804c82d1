"""A folder of small files beside the same text in one file, and memory on huge files.

python benchmarks/folders.py [--files 10000] [--megabytes 1000]

It writes temporary files of about three times --megabytes.
"""

import argparse
import csv
import json
import shutil
import tempfile
from html import escape
from itertools import cycle, islice
from pathlib import Path

import pyarrow
import pyarrow.parquet
import suite
from jobs import english
from timing import HMM_POS, medians, run

BAD_EVERY = 1000  # files


def write_small(path: Path, number: int, text: str) -> None:
    kind = ("txt", "html", "txt", "jsonl", "txt", "xml", "csv")[number % 7]
    path.parent.mkdir(parents=True, exist_ok=True)
    with open(path.with_suffix(f".{kind}"), "w", encoding="utf-8", newline="") as file:
        if kind == "jsonl":
            print(json.dumps({"id": number, "text": text}), file=file)
        elif kind == "csv":
            csv.writer(file).writerows([["id", "text"], [number, text]])
        else:
            file.write(text if kind == "txt" else f"<html><p>{escape(text, False)}</p></html>")
    if number % BAD_EVERY == 0:
        path.with_suffix(".bad.txt").write_bytes("café".encode("latin-1"))


def folder_and_file(folder: Path, n_files: int, docs_in_a_file: int) -> list[str]:
    docs = cycle(english().docs)
    texts = [" ".join(islice(docs, docs_in_a_file)) for _ in range(n_files)]
    for number, text in enumerate(texts):
        write_small(folder / "in" / str(number // 500) / str(number), number, text)
    (folder / "all.txt").write_text("\n\n".join(texts), "utf-8")
    tag, many, one = (
        [*HMM_POS, "tag", "--jobs", 1, "--output-format", "conllu", "--keep-going"],
        [],
        [],
    )
    for _ in range(3):
        shutil.rmtree(folder / "out", ignore_errors=True)
        many.append(run([*tag, folder / "in", "-o", folder / "out"], status=3))
        one.append(run([*tag, folder / "all.txt", "-o", folder / "out/all.conllu"]))
    shutil.rmtree(folder / "in")
    size = sum(map(len, texts)) / n_files / 1000
    seconds = medians(many).wall, medians(one).wall
    times = [f"{x:.1f} s" for x in seconds]
    return [f"{n_files:,} of {size:.0f} kB", *times, f"{seconds[1] / seconds[0]:.2f}"]


def write_large(path: Path, megabytes: int) -> None:
    docs = english().docs
    copies = -(-megabytes * 10**6 // sum(map(len, docs)))
    if path.suffix == ".parquet":  # one row group, uncompressed: the hardest to stream
        table = pyarrow.table({"text": pyarrow.chunked_array([pyarrow.array(docs)] * copies)})
        options = {"compression": "none", "use_dictionary": False, "row_group_size": len(table)}
        pyarrow.parquet.write_table(table, path, **options)
        return
    content = "".join(f"<doc>\n<p>{escape(doc, False)}</p>\n</doc>\n" for doc in docs)
    with open(path, "w", encoding="utf-8") as file:
        file.writelines(["<corpus>", *[content] * copies, "</corpus>"])


def memory(path: Path, megabytes: int) -> list[str]:
    cells = [path.suffix]
    for size in megabytes // 10, megabytes:
        write_large(path, size)
        usage = run([*HMM_POS, "tag", path, "--jobs", 1, "--output-format", "tsv"])
        cells.append(f"{usage.megabytes:.0f} MB, {usage.wall:.0f} s")
    path.unlink()
    return cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--megabytes", type=int, default=1000)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if files := arguments.files:
            rows = (folder_and_file(Path(name), files, size) for size in (1, 3))
            suite.print_table(["Files, to CoNLL-U", "As a folder", "As one file", "Ratio"], rows)
        if size := arguments.megabytes:
            rows = (memory(Path(name, x), size) for x in ("a.parquet", "a.xml"))
            suite.print_table(["Input", f"{size // 10:,} MB", f"{size:,} MB"], rows)


if __name__ == "__main__":
    main()
