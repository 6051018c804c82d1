"""The feature templates of new rescorers, as tuned on dev splits.

A saved model keeps its templates, so these may change freely. Each one costs time in tagging.
"""

from hmm_pos.data import rows_of


def templates_for(task: str) -> list[str]:
    """The templates for "tags", whose atoms `tag_atoms.pxd` describes, or for the splitter.

    Its tasks are "sentences" (does one end before word[1]?) and "tokens" (is word[1] several
    words?). `split_rescoring.pyx` describes their atoms.
    """
    return [template for name, template in rows_of("rescorer_templates.tsv") if name == task]
