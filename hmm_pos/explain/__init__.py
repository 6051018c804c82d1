"""A model's workings, to look at.

A model and a sentence come in, and a `trellis` or a Viterbi `grid` goes out, as text or SVG. From a
model alone come probability tables and random sentences (`distributions`). Start at `trellis`.
"""
