"""Train on a folder of tagged files, and tag a folder of documents, on a Dask cluster.

python examples/on_dask.py TAGGED_FOLDER TEXT_FOLDER OUTPUT_FOLDER
    [--split train] [--scheduler ADDRESS]

Without --scheduler it starts two workers on this machine. On a real cluster, every worker
needs hmm_pos and must see the three folders. The results equal those of one process, because
a model depends only on the sum of the counts. Run again, it goes on where it stopped.
As in the shell, the exit status is 3 if a bad file or record was left out.
"""

import argparse
import sys
from pathlib import Path

from dask.distributed import Client, LocalCluster

import hmm_pos

COLUMNS = ["source", "id", "sentence", "start", "end", "word", "tag"]
SHARES_FOR_A_THREAD = 4  # so that a slow share does not leave the other workers idle


def count(path):
    return hmm_pos.Counts(hmm_pos.read_corpus(path))


def train(client, files):
    counts = client.map(count, files)
    while len(counts) > 1:  # add them up as a tree, so that no worker holds them all
        counts = [client.submit(sum, counts[i : i + 8]) for i in range(0, len(counts), 8)]
    return client.submit(hmm_pos.train, counts[0]).result()


def tag_share(tagger, text, output, share):
    """As `hmm-pos tag TEXT -o OUTPUT/ --keep-going`, for some of the files."""
    return hmm_pos.tag_files(
        tagger, text, output, output_format="parquet", columns=COLUMNS, keep_going=True, share=share
    )


def run(client, arguments):
    model, output = arguments.output / "model.hmm", arguments.output / "tagged"
    output.mkdir(parents=True, exist_ok=True)
    if not model.exists():
        train(client, hmm_pos.corpus_files(arguments.tagged, split=arguments.split)).save(model)
    tagger = client.submit(hmm_pos.load, model)
    n = SHARES_FOR_A_THREAD * max(sum(client.nthreads().values()), 1)
    shares = [client.submit(tag_share, tagger, arguments.text, output, (i, n)) for i in range(n)]
    reports = client.gather(shares)
    outcomes = "tagged", "skipped", "bad_files"
    totals = {name: sum(len(getattr(report, name)) for report in reports) for name in outcomes}
    totals["bad_records"] = sum(report.n_bad_records for report in reports)
    for name, total in totals.items():
        print(f"{name}: {total}")
    return 3 if totals["bad_files"] or totals["bad_records"] else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "tagged", "text", "output":
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    parser.add_argument("--split", help="train, if TAGGED_FOLDER is a treebank with splits")
    parser.add_argument("--scheduler")
    arguments = parser.parse_args()
    if arguments.scheduler:
        with Client(arguments.scheduler) as client:
            return run(client, arguments)
    local = {"host": "127.0.0.1", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        return run(client, arguments)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
