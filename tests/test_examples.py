"""Every example runs, and shows what it claims to."""

import re
import sys
from importlib.util import find_spec
from shutil import which

import pyarrow
from pyarrow.parquet import read_table, write_to_dataset

import hmm_pos

from support.helpers import HMM_POS, ROOT, SMOOTHING, TOY, TOY_TEXT, missing, python, run, words_of


def example(name, *arguments, cwd):
    return run(sys.executable, ROOT / "examples" / name, *arguments, cwd=cwd).stdout


def percentages(text):
    return [float(number) for number in re.findall(r"([\d.]+)%", text)]


def test_no_example_is_left_out():
    tests = (ROOT / "tests/test_examples.py").read_text("utf-8")
    assert all(path.name in tests for path in (ROOT / "examples").glob("*.py"))


def test_the_teachers(nltk_data, tmp_path):
    output = example("compare_methods.py", cwd=tmp_path)
    assert all(
        re.search(rf"^{name}( +\d\d\.\d\d){{5}}$", output, re.MULTILINE) for name in SMOOTHING
    )
    assert (tmp_path / "learning_curve.png").stat().st_size > 10_000


def test_the_worked_example(tmp_path):
    output = example("worked_example.py", cwd=tmp_path)
    assert "*0.0128 ←COLD" in output and re.search(r"Forward +0.028562", output)
    *learnt, true = map(float, re.findall(r"Log likelihood.*: (\S+)", output))
    assert learnt == sorted(learnt) and learnt[0] < true < learnt[-1]
    assert (tmp_path / "grid.svg").exists()


def test_the_linguists(nltk_data, tmp_path):
    alone, helped, corrected = percentages(example("little_data.py", cwd=tmp_path))
    assert alone + 2 < helped < corrected - 0.5


def test_the_comparison_with_nltk(nltk_data, tmp_path):
    scores = percentages(example("against_nltk.py", cwd=tmp_path))
    assert scores[0] == max(scores[:4]) and scores[4] == max(scores[4:])


def test_dask_gives_what_one_process_gives(tmp_path):
    for folder in "tagged", "text":
        (tmp_path / folder).mkdir()
    for i, line in enumerate(TOY_TEXT.splitlines()):
        (tmp_path / f"tagged/{i}.txt").write_text(line)
        (tmp_path / f"text/{i}.txt").write_text(" ".join(words_of(TOY)[i]) + "\nThe zorblat swam")
    (tmp_path / "text/0.txt").rename(tmp_path / "later.txt")
    (tmp_path / "text/good.jsonl").write_text('{"text": "They swim"}\n')
    example("on_dask.py", "tagged", "text", "out", cwd=tmp_path)
    (tmp_path / "later.txt").rename(tmp_path / "text/0.txt")
    (bad := tmp_path / "text/bad.jsonl").write_text('{"text": "They swim"}\n{cut short\n')
    command = sys.executable, ROOT / "examples/on_dask.py", "tagged", "text", "out"
    resumed = run(*command, cwd=tmp_path, check=False)
    assert resumed.stdout == "tagged: 2\nskipped: 10\nbad_files: 0\nbad_records: 1\n"
    assert resumed.returncode == 3
    bad.unlink()
    assert (tmp_path / "out/model.hmm").read_bytes() == hmm_pos.train(TOY).to_bytes()
    for file in tmp_path.glob("text/*"):
        (tmp_path / "one.parquet").unlink(missing_ok=True)
        run(*HMM_POS, "tag", "-m", "out/model.hmm", file, "-o", "one.parquet", cwd=tmp_path)
        ours = read_table(tmp_path / f"out/tagged/{file.name}.parquet").to_pydict()
        theirs = read_table(tmp_path / "one.parquet").to_pydict()
        assert ours["word"] and all(ours[name] == theirs[name] for name in ("word", "tag", "start"))


def test_spark_gives_what_annotate_gives_and_each_worker_loads_the_model_once(tmp_path, english):
    if find_spec("pyspark") is None or which("java") is None:
        missing("the Spark example needs pyspark and Java")
    documents = pyarrow.table({"id": range(40), "text": ["Geese flew. Owls hunt.", None] * 20})
    write_to_dataset(documents, tmp_path / "in", max_rows_per_file=5, row_group_size=5)
    # A tagger that is unpickled says in which process. Eight files become eight tasks.
    program = f"""if True:
        import os, runpy, sys, hmm_pos
        class Noting:
            def __reduce__(self):
                return eval, (SOURCE, {{"tagger": load()}})
        SOURCE = "print(__import__('os').getpid(), file=open(%r, 'a'), flush=True) or tagger"
        SOURCE %= {str(tmp_path / "loads")!r}
        load, hmm_pos.load = hmm_pos.load, lambda name: Noting()
        os.environ["PYSPARK_SUBMIT_ARGS"] = "--conf spark.sql.files.minPartitionNum=8 pyspark-shell"
        sys.argv = ["on_spark.py", "in", "out"]
        runpy.run_path({str(ROOT / "examples/on_spark.py")!r}, run_name="__main__")
    """
    python(program, cwd=tmp_path)
    ours = read_table(tmp_path / "out").sort_by([("id", "ascending"), ("start", "ascending")])
    expected = english.annotate(documents["text"], ours.column_names, ids=documents["id"])
    assert ours.to_pydict() == expected.to_arrow().to_pydict()
    loads = (tmp_path / "loads").read_text().split()
    assert len(loads) == len(set(loads)) < len(list(tmp_path.glob("out/*.parquet")))


def test_the_readmes_example_prints_what_it_shows(french, tmp_path):
    program = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL)[
        1
    ]
    shown = [line[2:] for line in program.splitlines() if line.startswith("# ")]
    assert shown and python(program, cwd=tmp_path).splitlines() == shown
