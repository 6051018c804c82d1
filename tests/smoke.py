"""The main job, for an installation with no extras. Run it from outside the checkout."""

import subprocess
import sys
import sysconfig
import tempfile
import zlib
from importlib.util import find_spec
from pathlib import Path

import hmm_pos

# No package may have this name. The folder of tests beside this file has it, but no origin.
assert getattr(find_spec("integrations"), "origin", None) is None
assert hmm_pos.pos_tag(["Take", "the", "train", "."])[0] == ("Take", "VB")
command = str(Path(sysconfig.get_path("scripts"), "hmm-pos"))
with tempfile.TemporaryDirectory() as folder:
    Path(folder, "corpus.txt").write_text("a/X b/Y\n")
    subprocess.run([command, "train", "corpus.txt", "-o", "m"], cwd=folder, check=True)
    tag = [command, "tag", "-m", "m", "--input-format", "tokens"]
    assert subprocess.check_output(tag, input=b"a b\n", cwd=folder) == b"a/X b/Y\n"
tagged = subprocess.check_output([command, "tag"], input=b"Take the train. It's late.")
assert tagged.split()[:2] == [b"Take/VB", b"the/DT"] and tagged.count(b"\n") == 2
if find_spec("spacy") is None:
    refusal = subprocess.run([command, "tag", "--lang", "en"], input=b"Text.", capture_output=True)
    assert refusal.returncode == 1 and b"pip install spacy" in refusal.stderr
text = (Path(__file__).parent.parent / "docs/explanation/model.md").read_text("utf-8")
table = hmm_pos.load().annotate(text, ["word", "tag", "feats", "lemma"])
results = " ".join(value for name in table for value in table[name])
print(f"Checksum of its results: {zlib.crc32(results.encode()):08x}")
print(f"hmm_pos {hmm_pos.__version__} works on Python {sys.version.split()[0]}")
