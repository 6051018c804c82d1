"""An output in a folder counts as done only if this input and these settings gave it."""

import os
import pickle
import shutil
from pathlib import Path

import pytest

import hmm_pos
from hmm_pos.streaming.record import claiming

from support.files import read
from support.helpers import needs_posix

TAG = "tag -m toy.hmm"
FILES = {"in/a.txt": "The cat", "in/more/b.txt": "They fish"}


def test_what_is_done_is_skipped_wherever_the_folders_are_moved(cli, toy, tmp_path):
    cli(f"{TAG} {tmp_path}/in -o {tmp_path}/out", FILES)
    assert tmp_path.name not in read("out/.hmm-pos/0-of-1.jsonl")
    shutil.copytree("in", "copy/in", copy_function=shutil.copyfile)
    Path("out/a.txt").unlink()
    assert "Tagged 1 file. Skipped 1 already" in cli(f"{TAG} copy/in -o out").output
    for tagger in toy, pickle.loads(pickle.dumps(toy)):  # never saved, but the same model
        assert len(hmm_pos.tag_files(tagger, "in", "out", share=(1, 2)).skipped) == 1


def test_a_changed_input_is_tagged_again_even_with_its_old_size_and_time(cli):
    cli(f"{TAG} in -o out", FILES)
    status = os.stat("in/a.txt")
    Path("in/a.txt").write_text("The dog")
    os.utime("in/a.txt", ns=(status.st_atime_ns, status.st_mtime_ns))
    assert (
        "Tagged 1 file. 1 output had become outdated. Skipped 1" in cli(f"{TAG} in -o out").output
    )
    assert read("out/a.txt") == "The/DT dog/NN\n"
    assert len(read("out/.hmm-pos/0-of-1.jsonl").splitlines()) == 2
    Path("in/a.txt").write_bytes(b"caf\xe9")
    assert cli(f"{TAG} in -o out --keep-going").exit_code == 3 and not Path("out/a.txt").exists()


@pytest.mark.parametrize(
    ("command", "files", "message"),
    [
        (f"{TAG} feb", {"feb/a.txt": "A bird"}, "from another input"),
        ("tag in", {}, "another model or other flags"),
        (f"{TAG} in --tagset upos", {}, "another model or other flags"),
        (f"{TAG} in --lexicon words", {"words": "cat VB"}, "another model or other flags"),
        (f"{TAG} in --confidence", {}, "another model or other flags"),
        (f"{TAG} in", {"out/a.txt": "The/DT"}, "has changed since"),
        (f"{TAG} in", {"out/a.txt": "Mended", "in/a.txt": "A bird"}, "has changed since"),
        (f"{TAG} in", {"in/c.txt": "A bird", "out/c.txt": "Mine"}, "not in the folder's record"),
        (f"{TAG} in", {"in/c.txt": "A bird", "out/c.txt/d": "Mine"}, "is not a file"),
    ],
)
def test_any_other_output_is_refused_and_stays(cli, command, files, message):
    cli(f"{TAG} in -o out", FILES)
    with pytest.raises(ValueError, match=message):
        cli(f"{command} -o out", files)
    assert read("out/a.txt") == files.get("out/a.txt", "The/DT cat/NN\n")
    if message != "is not a file":
        assert cli(f"{command} -o out --force").exit_code == 0
        assert "Tagged 0 files" in cli(f"{command} -o out").output


def test_force_leaves_no_output_of_an_input_that_has_become_bad(cli):
    cli(f"{TAG} in -o out", FILES)
    Path("in/a.txt").write_bytes(b"caf\xe9")
    cli(f"{TAG} in -o out --keep-going --force")
    assert not Path("out/a.txt").exists()


def test_an_output_that_names_its_input_is_not_done_for_another_name(cli):
    cli(f"{TAG} in -o out --columns source,word", FILES)
    os.rename("in", "moved")
    with pytest.raises(ValueError, match="another input"):
        cli(f"{TAG} moved -o out --columns source,word")


def test_a_record_that_was_left_out_is_reported_again(cli):
    files = {"in/a.jsonl": '{"text": "A bird"}\n{"text": 5}\n'}
    first, again = (cli(f"{TAG} in -o out --keep-going", files) for _ in range(2))
    assert again.exit_code == 3 and "Skipped 1" in again.output
    assert again.output.splitlines()[0] == first.output.splitlines()[0]
    with pytest.raises(ValueError, match="line 2"):
        cli(f"{TAG} in -o out")


def test_a_journal_that_a_kill_cut_short_still_serves(cli):
    cli(f"{TAG} in -o out", FILES)
    journal = Path("out/.hmm-pos/0-of-1.jsonl")
    journal.write_bytes(journal.read_bytes()[:-20])
    Path("out/more/b.txt").unlink()  # it gets its name only after its line is whole
    assert "Tagged 1 file. Skipped 1" in cli(f"{TAG} in -o out").output
    assert "Skipped 2" in cli(f"{TAG} in -o out").output


def test_a_second_run_is_refused_unless_it_has_another_share(cli, toy):
    cli(f"{TAG} in -o out", FILES)
    with claiming("out", (0, 2)):
        assert hmm_pos.tag_files(toy, "in", "out", share=(1, 2)).skipped
        for share in (0, 2), (0, 1):
            with pytest.raises(ValueError, match="another run is writing"):
                hmm_pos.tag_files(toy, "in", "out", share=share)


def test_our_outputs_are_no_inputs_unless_they_are_named(cli, toy):
    cli(f"{TAG} in -o in/out/", FILES)
    cli(f"{TAG} in -o in/all.csv")
    assert read("in/all.csv").count("\n") == 5
    assert len(hmm_pos.tag_files(toy, "in", "other").tagged) == 2
    assert len(hmm_pos.tag_files(toy, "in/out", "third").tagged) == 2


@needs_posix("links for every user")
def test_each_file_is_listed_once_and_no_link_leads_upwards(cli, toy):
    files = {
        "top/in/a.txt": "a/X",
        "top/b.txt": "b/X",
        "side/c.txt": "c/X",
        "top/in/Thumbs.db": "\0",
    }
    cli("tag --help", files)
    for name, target in {"up": "..", "0": "a.txt", "s": "../../side", "t": "s", "me": "."}.items():
        os.symlink(target, f"top/in/{name}")
    expected = ["top/in/a.txt", "top/in/s/c.txt"]
    assert (
        hmm_pos.tag_files(toy, "top/in", "out").tagged == hmm_pos.corpus_files("top/in") == expected
    )


@needs_posix("links for every user")
def test_no_input_is_overwritten_through_a_link(cli):
    os.symlink("k", "kl")
    with pytest.raises(ValueError, match="would destroy an input"):
        cli(f"{TAG} k/sub -o kl/ --force", {"k/sub/a.txt": "A cat", "k/sub/sub/a.txt": "A dog"})
    assert read("k/sub/a.txt") == "A cat"


@needs_posix("such long paths")
def test_a_name_too_long_for_its_output_is_left_out(cli):
    result = cli(
        f"{TAG} in -o out --output-format csv --keep-going", FILES | {"in/" + "n" * 254: "A"}
    )
    assert result.exit_code == 3 and "Tagged 2 files. Left out 1 bad file" in result.output
