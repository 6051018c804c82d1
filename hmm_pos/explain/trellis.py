"""One sentence's trellis, as a table and as a picture."""

import os
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from hmm_pos._util.atomic import replacing
from hmm_pos._util.display import aligned
from hmm_pos._util.escaping import shortened, width
from hmm_pos.corpus.states import Token
from hmm_pos.explain.layout import (
    BOX,
    CHARACTER,
    EDGE,
    FAINT,
    INK,
    LONGEST_TAG,
    LONGEST_WORD,
    PATH,
    label,
    picture,
)
from hmm_pos.explain.rescoring import Change

_MOST_TAGS = 4  # the most tags shown for one word
# The picture, in pixels.
_LINE_WIDTH, _MARGIN, _GAP, _NODE_HEIGHT, _ROW = 960, 84, 26, 22, 30


class TrellisStep(NamedTuple):
    """A token on the winning path, and the natural-log terms that it adds to the path's score."""

    token: Token
    transition: float
    emission: float
    context: float
    rescoring: float


Terms = list[tuple[float, float, float, float]]  # by step, in the order of `TrellisStep`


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

    def __init__(self, tokens: list[Token], terms: Terms, changes: list[Change]) -> None:
        self.changes = changes
        self.steps = [TrellisStep(token, *term) for token, term in zip(tokens, terms, strict=False)]
        self.end = terms[-1][:3] if len(terms) > len(tokens) else None  # the end, if it is scored
        self.score = sum(map(sum, terms))
        self._terms = ["transition", "emission"]
        for i, name in (2, "context"), (3, "rescoring"):
            if any(abs(term[i]) > 1e-4 for term in terms):
                self._terms.append(name)

    def __str__(self) -> str:
        shown = len(self._terms)
        rows = [["word", "tag", "P(tag)", *self._terms, "other candidates"]]
        for step in self.steps:
            token = step.token
            rivals = [f"{_name(tag)} {p:.3f}" for tag, p in _shown(token) if tag != token.tag]
            word = shortened(token.word, LONGEST_WORD) + ("" if token.known else " (unknown)")
            numbers = [f"{getattr(step, name):.2f}" for name in self._terms]
            rows.append(
                [word, _name(token.tag), f"{token.probability:.3f}", *numbers, ", ".join(rivals)]
            )
        if self.end is not None:
            terms = {"transition": f"{self.end[0]:.2f}", "context": f"{self.end[2]:.2f}"}
            rows.append(["(end)", "", "", *(terms.get(name, "") for name in self._terms), ""])
        return "\n".join([aligned(rows, range(2, 3 + shown)), self._total(), *self._changed()])

    __repr__ = __str__

    def to_svg(self) -> str:
        """The picture, as the text of an SVG file."""
        shapes: list[str] = []
        top, right = 0.0, 560.0
        for steps in self._lines():
            top, end = self._draw_line(steps, top, shapes)
            right = max(right, end)
        key = "Blue: the winning path. Boxes: tags and their probabilities. Italic: unknown words."
        end_note = (
            "" if self.end is None else f", of which {sum(self.end):.2f} for the sentence's end"
        )
        notes = [key, self._total() + end_note, *self._changed()]
        shapes += [label(8, top + 12 + 16 * i, x, FAINT, "start", 11) for i, x in enumerate(notes)]
        return picture(max(right, 650), top + 6 + 16 * len(notes), shapes)

    _repr_svg_ = to_svg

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

    def _total(self) -> str:
        return f"Score of the path, in natural logs: {self.score:.2f}"

    def _changed(self) -> list[str]:
        return [line for change in self.changes for line in str(change).split("\n")]

    def _lines(self) -> Iterator[list[TrellisStep]]:
        """The steps, wrapped like text."""
        line: list[TrellisStep] = []
        used = 0.0
        for step in self.steps:
            if line and used + _column_width(step) > _LINE_WIDTH - _MARGIN:
                yield line
                line, used = [], 0
            line.append(step)
            used += _column_width(step) + _GAP
        if line:
            yield line

    def _draw_line(
        self, steps: list[TrellisStep], top: float, shapes: list[str]
    ) -> tuple[float, float]:
        """Add one line's shapes, and return its bottom and right edges."""
        lefts = list(accumulate((_column_width(step) + _GAP for step in steps), initial=_MARGIN))
        terms_top = top + 48 + _ROW * max(len(_shown(step.token)) for step in steps)
        previous: list[tuple[float, float, bool]] = []
        for step, left in zip(steps, lefts, strict=False):
            token, size = step.token, _column_width(step)
            middle = left + size / 2
            style = 'font-weight="bold"' + ("" if token.known else ' font-style="italic"')
            shapes.append(label(middle, top + 24, shortened(token.word, LONGEST_WORD), style=style))
            nodes = []
            for row, (tag, probability) in enumerate(sorted(_shown(token))):
                y, wins = top + 48 + row * _ROW, tag == token.tag
                for x0, y0, won in previous:
                    color, weight = (PATH, 2.5) if won and wins else (EDGE, 0.8)
                    shapes.append(
                        f'<path d="M{x0:.0f} {y0:.0f}L{left:.0f} {y:.0f}" stroke="{color}" '
                        f'stroke-width="{weight}"/>'
                    )
                shapes.append(
                    f'<rect x="{left:.0f}" y="{y - _NODE_HEIGHT / 2:.0f}" width="{size:.0f}" '
                    f'height="{_NODE_HEIGHT}" rx="6" fill="{PATH if wins else BOX}"/>'
                )
                shapes.append(
                    label(middle, y + 4, _caption(tag, probability), "white" if wins else INK)
                )
                nodes.append((left + size, y, wins))
            previous = nodes
            for row, name in enumerate(self._terms):
                shapes.append(
                    label(middle, terms_top + 16 * row, f"{getattr(step, name):.2f}", FAINT)
                )
        for row, name in enumerate(self._terms):
            shapes.append(label(8, terms_top + 16 * row, name, FAINT, "start", 11))
        return terms_top + 16 * len(self._terms) + 4, lefts[-1] - _GAP + 8


def _shown(token: Token) -> list[tuple[str, float]]:
    """The winner and its likeliest rivals."""
    rivals = [item for item in token.alternatives.items() if item[0] != token.tag]
    return [(token.tag, token.probability), *rivals[: _MOST_TAGS - 1]]


def _name(tag: str) -> str:
    return shortened(tag, LONGEST_TAG)


def _caption(tag: str, probability: float) -> str:
    return f"{_name(tag)} {probability:.2f}"


def _column_width(step: TrellisStep) -> float:
    texts = [
        shortened(step.token.word, LONGEST_WORD),
        *(_caption(*item) for item in _shown(step.token)),
    ]
    return max(map(width, texts)) * CHARACTER + 10
