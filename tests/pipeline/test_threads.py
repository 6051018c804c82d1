"""Threads that share a tagger. These need only NumPy, so that they run on free-threaded Python."""

import os
import random
import sys
import sysconfig
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import hmm_pos
from hmm_pos.data import BUNDLED

from support.helpers import ROOT, TOY, python, words_of


def together(function, count=4):
    """The results of calls that start at once, and that are switched between often."""
    barrier, interval = threading.Barrier(count), sys.getswitchinterval()

    def call(_):
        barrier.wait()
        return function()

    sys.setswitchinterval(1e-4)
    try:
        with ThreadPoolExecutor(count) as pool:
            return list(pool.map(call, range(count)))
    finally:
        sys.setswitchinterval(interval)


def test_no_module_of_the_kernel_turns_the_gil_on(tmp_path):
    program = """if True:
        import importlib, pathlib, sys, hmm_pos
        folder = pathlib.Path(hmm_pos.__path__[0])
        compiled = [path for path in folder.rglob("*") if path.suffix in (".so", ".pyd")]
        assert len(compiled) > 20
        for path in compiled:
            name = ".".join(path.relative_to(folder.parent).parts)
            importlib.import_module(name.removesuffix("".join(path.suffixes)))
        print(getattr(sys, "_is_gil_enabled", lambda: True)())"""
    is_free = sysconfig.get_config_var("Py_GIL_DISABLED")
    assert python(program, cwd=tmp_path).strip() == str(not is_free)


@pytest.mark.parametrize("order", range(3))
def test_every_way_in_at_once_on_a_model_just_loaded(english, order):
    text = "\n\n".join(p.read_text("utf-8") for p in sorted((ROOT / "docs").rglob("*.md"))[:4])
    text += "".join(map(chr, range(0x400 + 0x400 * order, 0x800 + 0x400 * order)))
    sentences = english.tokenize(text[:20_000])

    def everything(tagger):
        calls = [
            lambda: [
                column.tolist() for t in [tagger.annotate(text)] for column in map(t.__getitem__, t)
            ],
            lambda: (tagger.tag_sents(sentences), list(map(tagger.lemmatize, sentences))),
            lambda: [(tagger.analyze(words), tagger.n_best(words, 2)) for words in sentences],
        ]
        return [call() for call in calls[order:] + calls[:order]]

    shared = hmm_pos.load(BUNDLED)
    assert together(lambda: everything(shared)) == [everything(english)] * 4


def test_the_cache_may_turn_over_meanwhile():
    generator = random.Random(0)

    def long_word():
        return "".join(generator.choices("abcdefgh", k=12)) * 100

    sentences = [
        [*generator.choice(words_of(TOY)), *(long_word() for _ in range(4))] for _ in range(12_000)
    ]
    expected, shared = hmm_pos.train(TOY).tag_sents(sentences), hmm_pos.train(TOY)
    assert together(lambda: shared.tag_sents(sentences), 2) == [expected] * 2


def test_threads_train_alike(toy):
    assert together(lambda: hmm_pos.train(TOY).to_bytes()) == [toy.to_bytes()] * 4


FORK = """
import faulthandler, os, sys, threading, hmm_pos
tagger, parent = hmm_pos.load(), os.getpid()
reached, forked = threading.Event(), threading.Event()

def pause(frame, event, _):
    place = frame.f_globals.get("__name__"), frame.f_code.co_name
    if os.getpid() == parent and place == tuple(sys.argv[1:]):
        reached.set()
        forked.wait()

def work():
    assert len(tagger.annotate(["Dogs bark."], threads=2)) == 3 and tagger.sample(1)

threading.settrace(pause)
thread = threading.Thread(target=work, daemon=True)
thread.start()
assert reached.wait(20)
if not (child := os.fork()):
    faulthandler.dump_traceback_later(20, exit=True)
    work()
    os._exit(0)
forked.set()
thread.join()
print(os.waitpid(child, 0)[1])
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.parametrize(
    "place",
    [
        "hmm_pos.engine layers",
        "hmm_pos.pipeline.runtime splitter",
        "hmm_pos.pipeline.runtime lemmas",
        "hmm_pos.engine distributions",
        "concurrent.futures.thread <module>",
        "hmm_pos.explain.distributions <module>",
    ],
)
def test_a_fork_while_another_thread_builds_or_imports_something(tmp_path, place):
    assert python(FORK, *place.split(), cwd=tmp_path).strip() == "0"


def test_nothing_in_the_package_has_the_lock_of_a_cached_property():
    sources = (path.read_text("utf-8") for path in (ROOT / "hmm_pos").rglob("*.py"))
    assert not any("@cached_property" in s or "@functools.cached_property" in s for s in sources)
