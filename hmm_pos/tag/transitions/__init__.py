"""Transitions: P(state | the two states before), from trigram counts. Start at `estimate`."""
