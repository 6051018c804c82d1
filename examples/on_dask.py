"""Train on a folder of tagged files, and tag a folder of .txt files, on a Dask cluster.

python examples/on_dask.py TAGGED_FOLDER TEXT_FOLDER OUTPUT_FOLDER [--scheduler ADDRESS]

Without --scheduler it starts two workers on this machine. On a real cluster, every worker
needs hmm_pos and must see the three folders. The results equal those of one process, because
a model depends only on the sum of the counts.
"""

import argparse
from pathlib import Path

import pyarrow.parquet
from dask.distributed import Client, LocalCluster

import hmm_pos
from hmm_pos.formats.corpus import corpus_files, splits_of


def count(path):
    return hmm_pos.Counts(hmm_pos.read_corpus(path))


def tag_file(tagger, source, target):
    """Raw text comes in, and a Parquet table with a row for each word goes out."""
    target.parent.mkdir(parents=True, exist_ok=True)
    text = source.read_bytes().decode("utf-8-sig")
    pyarrow.parquet.write_table(tagger.annotate(text).to_arrow(), target)


def run(client, tagged, text, output):
    split = "train" if splits_of(tagged) else None
    counts = client.map(count, corpus_files(tagged, split=split))
    while len(counts) > 1:  # add them up as a tree, so that no worker holds them all
        counts = [client.submit(sum, counts[i : i + 8]) for i in range(0, len(counts), 8)]
    tagger = client.submit(hmm_pos.train, counts[0])
    files = sorted(text.rglob("*.txt"))
    targets = [output / "tagged" / file.relative_to(text).with_suffix(".parquet") for file in files]
    client.gather(
        [client.submit(tag_file, tagger, *pair) for pair in zip(files, targets, strict=True)]
    )
    output.mkdir(parents=True, exist_ok=True)
    tagger.result().save(output / "model.hmm")
    print(f"Wrote model.hmm and {len(files)} tagged files in {output}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "tagged", "text", "output":
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--scheduler")
    arguments = parser.parse_args()
    folders = arguments.tagged, arguments.text, arguments.output
    if arguments.scheduler:
        with Client(arguments.scheduler) as client:
            run(client, *folders)
        return
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        run(client, *folders)


if __name__ == "__main__":
    main()
