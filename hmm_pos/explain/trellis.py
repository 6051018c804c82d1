"""One sentence's trellis, as a table and as a picture."""

import os
from typing import NamedTuple

from hmm_pos._util.atomic import replacing
from hmm_pos._util.display import aligned
from hmm_pos._util.escaping import shortened
from hmm_pos.corpus.states import Token
from hmm_pos.explain import layout
from hmm_pos.explain.rescoring import Change
from hmm_pos.pipeline.posterior import Posterior

_MOST_TAGS = 4  # the most tags shown for one word
_LINE_WIDTH, _MARGIN, _GAP, _ROW = 960, 84, 26, 30  # pixels


class TrellisStep(NamedTuple):
    """A token on the winning path, and the natural-log terms that it adds to the path's score."""

    token: Token
    transition: float
    emission: float
    context: float
    rescoring: float


class Trellis:
    """A sentence's best path and its rivals. Print it, let Jupyter show it, or save it as SVG.

    Attributes:
        steps: For each word, its `token` and the terms `transition`, `emission`, `context` and
            `rescoring`, in natural logs.
        end: The terms of the sentence's end, or None if the model does not score it.
        score: The sum of all the terms.
        changes: For each word that rescoring changed, its `position`, `word`, `before`, `after`
            and `features`.
    """

    def __init__(self, tokens: list[Token], posterior: Posterior, changes: list[Change]) -> None:
        self.changes, terms = changes, posterior.terms()
        self.steps = [TrellisStep(token, *term) for token, term in zip(tokens, terms, strict=False)]
        self.end = terms[-1][:3] if len(terms) > len(tokens) else None
        self.score = sum(map(sum, terms))
        self._terms = ["transition", "emission"]
        for i, name in (2, "context"), (3, "rescoring"):
            if any(abs(term[i]) > 1e-4 for term in terms):
                self._terms.append(name)

    def __str__(self) -> str:
        rows = [["word", "tag", "P(tag)", *self._terms, "other candidates"]]
        for step in self.steps:
            token = step.token
            word = _word(token) + ("" if token.known else " (unknown)")
            (_, tag, probability), *rivals = _shown(token)
            others = ", ".join(f"{name} {p:.3f}" for _, name, p in rivals)
            rows.append([word, tag, f"{probability:.3f}", *self._numbers(step), others])
        if self.end is not None:
            terms = {"transition": f"{self.end[0]:.2f}", "context": f"{self.end[2]:.2f}"}
            rows.append(["(end)", "", "", *(terms.get(name, "") for name in self._terms), ""])
        return "\n".join([aligned(rows, range(2, 3 + len(self._terms))), *self._summary()])

    def __repr__(self) -> str:
        return str(self)

    def to_svg(self) -> str:
        """The picture, as the text of an SVG file."""
        shapes: list[str] = []
        top = right = 0.0
        for line in layout.lines(list(map(_width, self.steps)), _GAP, _LINE_WIDTH - _MARGIN):
            top, end = self._draw(self.steps[line], top, shapes)
            right = max(right, end)
        key = "Blue: the winning path. Boxes: tags and their probabilities. Italic: unknown words."
        notes = [key, *self._summary()]
        if self.end is not None:
            notes[1] += f", of which {sum(self.end):.2f} for the sentence's end"
        shapes += layout.notes(top + 12, notes)
        return layout.picture(right, top + 6 + layout.TEXT_HEIGHT * len(notes), shapes)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the picture to a file.

        Args:
            path: The file's name.

        Raises:
            ValueError: The name does not end in `.svg`.
        """
        if not os.fspath(path).lower().endswith(".svg"):
            raise ValueError(f"a trellis is saved as SVG; end the name {os.fspath(path)!r} in .svg")
        with replacing(path) as file:
            file.write(self.to_svg().encode())

    def _numbers(self, step: TrellisStep) -> list[str]:
        return [f"{getattr(step, name):.2f}" for name in self._terms]

    def _summary(self) -> list[str]:
        changed = (line for change in self.changes for line in str(change).split("\n"))
        return [f"Score of the path, in natural logs: {self.score:.2f}", *changed]

    def _draw(self, steps: list[TrellisStep], top: float, shapes: list[str]) -> tuple[float, float]:
        """Add the shapes of one line of steps, and return its bottom and right edges."""
        terms_top = top + 48 + _ROW * max(len(_shown(step.token)) for step in steps)
        left, previous = float(_MARGIN), list[tuple[float, float, bool]]()
        for step in steps:
            token, size, nodes = step.token, _width(step), []
            middle = left + size / 2
            style = 'font-weight="bold"' + ("" if token.known else ' font-style="italic"')
            shapes.append(layout.label(middle, top + 24, _word(token), style=style))
            for row, (tag, name, probability) in enumerate(sorted(_shown(token))):
                y, wins = top + 48 + row * _ROW, tag == token.tag
                shapes += (_edge(x0, y0, left, y, won and wins) for x0, y0, won in previous)
                shapes.append(layout.box(left, y, size, f"{name} {probability:.2f}", wins))
                nodes.append((left + size, y, wins))
            for row, number in enumerate(self._numbers(step)):
                y = terms_top + layout.TEXT_HEIGHT * row
                shapes.append(layout.label(middle, y, number, layout.FAINT))
            left, previous = left + (size + _GAP), nodes
        shapes += layout.notes(terms_top, self._terms)
        return terms_top + layout.TEXT_HEIGHT * len(self._terms) + 4, left - _GAP + 8


def _shown(token: Token) -> list[tuple[str, str, float]]:
    """The winner and its likeliest rivals: each tag, its shortened name, and its probability."""
    rivals = [item for item in token.alternatives.items() if item[0] != token.tag]
    shown = [(token.tag, token.probability), *rivals[: _MOST_TAGS - 1]]
    return [(tag, shortened(tag, layout.LONGEST_TAG), probability) for tag, probability in shown]


def _word(token: Token) -> str:
    return shortened(token.word, layout.LONGEST_WORD)


def _width(step: TrellisStep) -> float:
    captions = (f"{name} {probability:.2f}" for _, name, probability in _shown(step.token))
    return layout.box_width([_word(step.token), *captions])


def _edge(x0: float, y0: float, x: float, y: float, wins: bool) -> str:
    color, weight = (layout.PATH, 2.5) if wins else (layout.EDGE, 0.8)
    ends = f"M{x0:.0f} {y0:.0f}L{x:.0f} {y:.0f}"
    return f'<path d="{ends}" stroke="{color}" stroke-width="{weight}"/>'
