"""The hint about a tag that is probably mistyped."""

import pytest

import hmm_pos

from support.helpers import HMM_POS, run

UPOS = [[("the", "DET"), ("cat", "NOUN"), ("sleeps", "VERB")]] * 6
OWN = [[("il", "ART"), ("qattus", "SUBST"), ("jorqod", "VERBUM")]] * 6
PENN = [[("the", "DT"), ("big", "JJ"), ("Tom", "NNP"), ("cat", "NN"), ("saw", "VBD")]] * 6
POSITIONAL = [[("a", "Ncms"), ("b", "Ncmp"), ("c", "Ncfs")]] * 6


@pytest.mark.parametrize(
    ("corpus", "typo", "meant"),
    [
        (UPOS, "NUON", "NOUN"),
        (UPOS, "noun", "NOUN"),
        (UPOS, "VRB", "VERB"),
        (UPOS, "DET ", "DET"),
        (OWN, "SUBSR", "SUBST"),
        (PENN, "NNN", "NN"),
        (PENN, "VDB", "VBD"),
        (POSITIONAL, "ncms", "Ncms"),
    ],
)
def test_a_typo_is_pointed_out_and_kept(caplog, corpus, typo, meant):
    assert typo in hmm_pos.train([*corpus, [corpus[0][0], ("dog", typo)]]).tags
    (hint,) = caplog.messages
    assert hint.startswith(f"sentence 7, word 2: the tag {typo!r}") and f"for {meant!r}" in hint


@pytest.mark.parametrize(
    ("corpus", "tag"),
    [(UPOS, "NUM"), (PENN, "NNPS"), (PENN, "JJS"), (PENN, "VBZ"), (POSITIONAL, "Ncfp"), (OWN, "X")],
)
def test_a_rare_tag_is_left_alone(caplog, corpus, tag):
    hmm_pos.train([*corpus, [("dog", tag)]])
    assert not caplog.messages


def test_update_points_out_only_new_typos(caplog):
    tagger = hmm_pos.train([*UPOS, [("dog", "NUON")]])
    caplog.clear()
    tagger.update([[("runs", "VREB")]])
    assert len(caplog.messages) == 1 and "'VREB'" in caplog.messages[0]


def test_a_typo_in_upos_is_found(caplog):
    hmm_pos.train([[("cat", "NN", "NOUN", "")]] * 6 + [[("dog", "NN", "NUON", "")]])
    assert "'NUON'" in caplog.text


def test_the_shell_gives_the_line(tmp_path):
    (tmp_path / "c.tsv").write_text("a\tDET\ncat\tNOUN\n\n" * 5 + "a\tDET\ndog\tNUON\n")
    result = run(*HMM_POS, "train", "c.tsv", "-o", "m.hmm", cwd=tmp_path)
    assert "c.tsv, line 17: the tag 'NUON' occurs only once" in result.stderr
    assert (tmp_path / "m.hmm").exists()


def test_a_tag_named_as_a_part_of_speech_is_meant(caplog):
    hmm_pos.train([[("big", "Adj"), *OWN[0], *UPOS[0][:1]]] * 6 + [[("now", "Adv")]])
    assert not caplog.messages


def test_among_many_rare_tags_only_a_stray_space_is_pointed_out(caplog):
    rare = [[("w", f"N{n}---")] for n in range(40)]
    hmm_pos.train([*[[("a", "Vu-T-")]] * 6, *rare, [("b", "VU-T-"), ("c", "Vu-T- ")]])
    assert len(caplog.messages) == 1 and "'Vu-T- '" in caplog.text


@pytest.mark.parametrize(
    ("name", "size", "hints"),
    [("xx_abc-ud-train", 5000, 0), ("xx_abc-ud-train", 50, 1), ("mine", 5000, 1)],
)
def test_a_released_treebank_gets_no_hints(tmp_path, caplog, name, size, hints):
    row = "1\tcat\tcat\tNOUN\t{}\t_\t0\troot\t_\t_\n\n"
    path = tmp_path / f"{name}.conllu"
    path.write_text(row.format("Noun") * size + row.format("noun"), "utf-8")
    hmm_pos.train(hmm_pos.read_corpus(path))
    assert len(caplog.messages) == hints
