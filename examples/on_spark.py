"""Tag the documents of a Parquet table with Spark, and write a table with a row for each word.

python examples/on_spark.py DOCUMENTS OUTPUT [--model MODEL] [--master ADDRESS]

DOCUMENTS has the columns `id` and `text`, and the output joins to it by `id`. It needs pyspark,
pandas, pyarrow and Java. On a real cluster, every worker needs hmm_pos and pyarrow too.
"""

import argparse
import os
import sys

import pyarrow
from pyspark.sql import SparkSession

import hmm_pos

TYPES = {"sentence": "long", "start": "long", "end": "long", "word": "string", "tag": "string"}


def tagged(documents, model):
    """`model` is a broadcast tagger, which each Python worker opens once and then keeps."""

    def tag_batches(batches):
        for batch in batches:
            table = model.value.annotate(batch["text"], list(TYPES), ids=batch["id"]).to_arrow()
            plain = [batch["id"].type, *(pyarrow.int64(),) * 3, *(pyarrow.string(),) * 2]
            schema = pyarrow.schema(zip(table.column_names, plain, strict=True))
            yield from table.cast(schema).to_batches()

    types = {"id": documents.schema["id"].dataType.simpleString()} | TYPES
    schema = ", ".join(f"`{name}` {kind}" for name, kind in types.items())
    return documents.select("id", "text").mapInArrow(tag_batches, schema)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents")
    parser.add_argument("output")
    parser.add_argument("--model", help="a file or a language; by default, English")
    parser.add_argument("--master", default="local[2]")
    arguments = parser.parse_args()
    if arguments.master.startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    builder = SparkSession.builder.master(arguments.master).config("spark.ui.enabled", "false")
    with builder.getOrCreate() as spark:
        model = spark.sparkContext.broadcast(hmm_pos.load(arguments.model))
        tagged(spark.read.parquet(arguments.documents), model).write.parquet(arguments.output)


if __name__ == "__main__":
    main()
