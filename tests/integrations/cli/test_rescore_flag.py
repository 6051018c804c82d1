"""Which commands train a rescorer, and which load one."""

import pytest

import hmm_pos
from hmm_pos import training
from hmm_pos.pipeline.train.learning import learnt_model

SENTENCE = (
    "1\tOwls\t_\tNOUN\tNNS\t_\t0\troot\t_\tSpaceAfter=No\n2\t.\t_\tPUNCT\t.\t_\t1\tdep\t_\t_\n\n"
)
FILES = {"gold.conllu": SENTENCE * 20, "a.txt": "Owls hunt."}


@pytest.mark.parametrize("command", ["tag a.txt", "evaluate gold.conllu --raw", "explain Owls"])
def test_no_rescore_loads_the_model_without_its_rescorer(cli, monkeypatch, command):
    loaded, load = [], hmm_pos.load
    monkeypatch.setattr(hmm_pos, "load", lambda *a, **k: loaded.append(load(*a, **k)) or loaded[-1])
    for flag in "", "--no-rescore":
        assert cli(f"{command} -m toy.hmm {flag}", FILES).exit_code == 0
    assert [tagger.options.rescore for tagger in loaded] == [True, False]


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("evaluate gold.conllu --folds 2", True),
        ("evaluate gold.conllu --folds 2 --no-rescore", False),
        ("review gold.conllu --folds 2", True),
        ("evaluate gold.conllu --folds 2 --raw", True),
        ("evaluate gold.conllu --folds 2 --raw --no-rescore", False),
    ],
)
def test_folds_are_trained_as_a_model_would_be(cli, monkeypatch, command, expected):
    trains = []

    def noted(model, counts, options, *others):
        trains.append(options.rescore and bool(counts.passages))
        return learnt_model(model, counts, options, *others)

    monkeypatch.setattr(training, "learnt_model", noted)
    assert cli(command, FILES).exit_code == 0
    assert trains == [expected] * 2
