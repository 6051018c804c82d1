"""Transitions: P(state | the two states before).

Trigram counts come in, `hmm_pos.smoothing` smooths them, and the edge score's tables go out. Start
at `estimate`.
"""
