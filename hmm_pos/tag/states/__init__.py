"""The HMM's states: which there are, and how often each occurs. Start at `frequencies`."""
