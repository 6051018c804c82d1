"""Each recipe of the docs runs, and prints what its comments show."""

import re

import pytest

from support.helpers import ROOT, python


def blocks(page):
    return re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text("utf-8"))


def shown(code):
    return re.findall(r"(?m)^# (.*)", code)


SETUP, *RECIPES = blocks("docs/recipes.md")


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda code: code.split()[1])
def test_a_recipe(recipe):
    for package in "keyphrase_vectorizers", "en_core_web_sm":  # the `dev` extra has neither
        if package in recipe:
            pytest.importorskip(package)
    printed = python(SETUP + recipe).splitlines()  # in a new process, as a recipe may patch NLTK
    assert printed[-len(shown(recipe)) :] == shown(recipe) != []  # pytextrank prints as it loads
