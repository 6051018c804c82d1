"""The compiled part: word lookup, the guesser, the lattice and the training inner loops.

These modules index their arrays unchecked. Arrays reach them from `hmm_pos.estimation`,
or from a file by way of `hmm_pos.model.tables.check`.
"""

from pkgutil import extend_path

# After `pip install .`, the checkout's folder would otherwise hide the compiled modules.
__path__ = extend_path(__path__, __name__)
