"""Ctrl-C stops a long call into the kernel promptly, and leaves the tagger usable."""

import random
import signal
import time

import pytest

import hmm_pos

pytestmark = pytest.mark.skipif(
    not hasattr(signal, "setitimer"), reason="a thread cannot send a signal while the GIL is held"
)
WORDS = ["a"] * 3000


@pytest.fixture(scope="module")
def vague():
    """Its one word takes any of 150 tags."""
    generator = random.Random(0)
    corpus = [[("a", f"T{generator.randrange(150)}") for _ in range(20)] for _ in range(200)]
    return hmm_pos.train(corpus, beam=None, max_candidates=None)


@pytest.mark.parametrize(
    "call",
    [
        lambda tagger: tagger.n_best(WORDS[:12], 20_000),
        lambda tagger: tagger.log_score(WORDS),
        lambda tagger: tagger.tag(WORDS),
        lambda tagger: tagger.tag_text("a " * 3000, lines=True),
        lambda tagger: hmm_pos.baum_welch(tagger, [WORDS[:3]] * 1000, 1),
    ],
    ids=["n_best", "log_score", "tag", "tag_text", "baum_welch"],
)
def test_a_long_call_is_interrupted(vague, call):
    expected = vague.analyze(WORDS[:3])
    start = time.process_time()
    call_after = 1.0  # in seconds of this process's own time, so that a busy machine does no harm
    handler = signal.signal(signal.SIGPROF, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_PROF, call_after)
    try:
        with pytest.raises(KeyboardInterrupt):
            call(vague)
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
    assert time.process_time() - start < call_after + 1.5
    assert vague.analyze(WORDS[:3]) == expected
