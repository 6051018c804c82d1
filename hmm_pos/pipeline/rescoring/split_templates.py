"""The feature templates of new rescorers, as tuned on dev splits.

Each template lists atoms, which `WordAtom` and `GapAtom` in `split_rescoring.pyx` describe.
A saved model has its own templates, so these may change freely.
"""

from hmm_pos.rescore.rescorer import listed_templates

# Does a sentence end between word[-1] and word[1]?
SENTENCES = listed_templates("""
    ending; ending opening; ending first_pass; ending gain; ending opening gain; first_pass gain;
    ending length; ending open_marks; ending opening open_marks; shape[-1] shape[1] open_marks;
    ending verb_before; ending verb_after; ending verb_before verb_after;
    first_word ending; first_shape ending opening; first_word length; first_shape ending length;
    word[-1]; word[1] ending; word[-2] ending; word[2] ending; word[-1] word[1]; word[1] word[2];
    word[-2] word[-1]; word[1] shape[1] ending; word[-1] shape[1]; word[-2] shape[-1] shape[1];
    suffix[-1] ending; suffix[1] ending; suffix[-2] shape[-1];
    shape[-1] shape[1]; shape[-2] shape[-1] shape[1]; shape[-1] shape[1] shape[2];
    shape[-3] shape[-2] shape[-1] ending; shape[1] shape[2] shape[3] ending;
    shape[-1] spacing[-2] spacing[-1] shape[1] spacing[1];
    familiarity[1] shape[1] ending; familiarity[-2] shape[-2] shape[-1]; familiarity[-1] shape[-1];
    tag[-1] ending; tag[1] ending; tag[-1] tag[1]; tag[-2] tag[-1] ending; tag[1] tag[2] ending;
    tag[-2] tag[-1] tag[1]; tag[-1] tag[1] tag[2]; tag[-3] tag[-2] tag[-1]; tag[1] tag[2] tag[3];
    tag_apart[-1] tag_apart[1]; tag_apart[1] tag_apart[2] ending; tag_apart[1] shape[1] ending;
    tag_apart[1] tag_apart[2] tag_apart[3]; tag[1] tag_apart[1] ending; tag[-1] tag_apart[-1];
    state[-1]; state_apart[1] ending; state[-1] state[1]; state_apart[2] ending; state[-2] ending;
    word[-1] tag_apart[1]; tag[-1] word[1]; word[1] tag_apart[2]; tag[-2] word[-1];
    tag_apart[1] verb_before ending; word[1] verb_before; tag[-1] length; tag_apart[1] verb_after;
    opening tag[-1]; opening word[-1]; opening first_pass ending; opening shape[-1] verb_before;
    opening tag_apart[1] tag_apart[2] ending; gain shape[-1] shape[1]
""")
# Is word[1] several words?
TOKENS = listed_templates("""
    word[1]; word[1] first_pass; word[1] gain; gain; word[1] shape[1] length; word[1] verb_before;
    word[1] word[-1]; word[1] suffix[-1]; word[1] word[2]; word[1] shape[2]; word[1] shape[-1];
    word[1] tag[-1]; word[1] tag_apart[-1]; word[1] tag[-1] tag_apart[-1]; word[1] state[-1];
    word[1] tag[-2] tag[-1]; word[1] tag[-3] tag[-2] tag[-1]; word[1] word[-2] tag[-1];
    word[1] tag[-2] word[-1]; word[1] tag[-1] tag[2]; word[1] tag[2] tag[3]; word[1] tag[2] word[3];
    word[1] tag[-1] verb_before; word[1] tag[-1] verb_after; word[-1]; tag[-1]; tag[-2] tag[-1]
""")
