"""Each recipe of the docs runs, and prints what its comments show."""

import re

import pytest

from support.helpers import ROOT


def blocks(page):
    return re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text("utf-8"))


def shown(code):
    return re.findall(r"(?m)^# (.*)", code)


SETUP, *RECIPES = blocks("docs/recipes.md")


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda code: code.split()[1])
def test_a_recipe(recipe, capsys):
    exec(SETUP + recipe, {})
    assert capsys.readouterr().out.splitlines() == shown(recipe) != []
