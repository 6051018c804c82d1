"""The rescorers at work: they describe a doubtful place, and have `hmm_pos.rescore` weigh it.

`tag_rescoring` reconsiders Viterbi's ambiguous words. `split_rescoring` lets the splitter consult
the HMM, which is why it lies here and not in `hmm_pos.split`. The modules named `atoms` give the
facts that both read, and `data/rescorer_templates.tsv` says which facts a new rescorer combines.
"""
