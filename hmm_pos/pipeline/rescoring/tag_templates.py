"""The feature templates of a new rescorer of tags, as tuned on dev splits.

Each template lists atoms, which `tag_atoms.pxd` describes. A saved model has its own templates, so
these may change freely. Each one costs time for every doubtful word.
"""

from hmm_pos.rescore.rescorer import listed_templates

TAGS = listed_templates("""
    familiarity[0] margin; familiarity[0] shape[0]; state[0] rival_state;
    word[0]; suffix1[0]; suffix2[0]; suffix3[0]; suffix4[0]; prefix[0];
    word[0] class[-1]; word[0] class[1]; word[0] finite_after;
    word[-1]; word[1]; word[-2]; word[2]; suffix2[-1]; suffix2[1]; shape[-1] shape[0] shape[1];
    tag[-2]; tag[2]; state[-1]; state[1]; tag[-1] rival[-1]; tag[1] rival[1];
    class[-1] class[1]; class[-2] class[-1]; class[1] class[2];
    word[-verb]; word[+verb]; tag[-verb] distance[-verb]; tag[+verb] distance[+verb];
    state[-finite]; state[+finite]; word[-finite] tag[-verb]; word[-noun]; word[+noun];
    word[-adposition] distance[-adposition]; word[-nonadverb]; tag[+nonadverb];
    word[-nonnominal] class[-1]; word[+nonnominal]; tag[+nonnominal] class[1];
    first_word last_shape; finite_before finite_after; finite_before finite_after class[-1];
    word[-boundary] finite_before; word[-verb] class[-1] finite_after;
    tag[-finite] last_shape class[-1] class[1]; finite_before finite_after last_shape tag[0];
    word[-verb] tag[0] rival[0] finite_after; tag[-verb] tag[-1] tag[+verb]
""")
