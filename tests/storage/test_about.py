"""What a model file says about itself."""

import pytest

import hmm_pos
from hmm_pos.storage.model_file import decode

SENTENCES = [[("il-", "DET"), ("kelb", "NOUN")]]


def test_about_survives_updating_and_saving():
    about = {"licence": "CC BY 4.0", "language": "Malti"}
    tagger = hmm_pos.train(SENTENCES, about=about).update(SENTENCES)
    assert decode(tagger.to_bytes(), "model").about == about


@pytest.mark.parametrize(
    ("about", "error", "message"),
    [
        ("Malti", TypeError, "dictionary of strings"),
        ({"source": 2024}, TypeError, "dictionary of strings"),
        ({"license": "MIT"}, ValueError, "licence"),
    ],
)
def test_a_wrong_about_is_refused(about, error, message):
    with pytest.raises(error, match=message):
        hmm_pos.train(SENTENCES, about=about)
