"""The model file. A `Model` comes in and bytes go out, or the reverse.

Start at `model_file`, which says what a file holds. `container` lays that out as bytes.

Format 4
--------
A file is a container. Its header has `options`, `lexicon`, `about`, `tags_are_xpos`, `states`,
`groups` (each state's in the lattice), `tables_version`, `extra_versions` and `rescorers` (their
tasks). `hmm_pos.tag.tables` describes the tables. The arrays `features`, `lemmas` and `splitting`
are containers too, which are opened and checked when first needed. `hmm_pos.dictionary.tables`
describes the arrays `dictionary_*`. A model from probability tables also has `table_order`.

`counts` is a container. Its header has the sorted `states`, each [tag, upos, feats], the first
being the sentence boundary. Its arrays are `words` (a sorted JSON list) and, for each of three
tables, `NAME_counts` and `NAME_key_steps`, the differences between successive keys. Counts may be
fractions. A key is `first << 32 | second << 16 | third`:

    trigrams   for each of three tokens, 2 * state + (1 if capitalised)
    before     word, its state, the previous state
    after      word, its state, the next state

That header also names the `tallies`, each with `NAME_keys` (a sorted JSON list of lists of strings)
and `NAME_counts`. They hold lemmas, a word list, spacing, sentence ends, multiword tokens and the
trust in untagged text, as `hmm_pos.corpus.counts` describes. What untagged text taught is in
`untagged`, one more container of counts.

A rescorer is a container named `TASK_rescorer`, for the task `sentences`, `tokens`, `tags` or
`features`. Its array `description` is a JSON list of the feature templates, the size of a weight's
step, and the settings. A template names atoms, such as `tag[-1] word[1]`, which `split_rescoring`
and `tag_atoms` in `hmm_pos.pipeline.rescoring` define. Its array `weights` has log odds as signed
bytes, placed as `hmm_pos.rescore.scorer` says.

Earlier formats
---------------
Format 3 has no dictionary, and no tally of marked words.

Format 2 also has no rescorers and no `tags_are_xpos`. Its untagged text is trusted in full below
150,000 tagged tokens, and otherwise not at all.

Format 1 also has no tallies, `untagged`, `about`, `groups` or extra tables. A lexicon entry is a
list of tags, and an array's entry stops at its compression, with its bytes in their usual order.
"""
