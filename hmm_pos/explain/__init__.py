"""A model's workings, to look at: trellises, the Viterbi grid, probability tables and samples."""
