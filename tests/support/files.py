"""Small corpora in the shapes in which they circulate, and ways to read what commands write."""

import json
from pathlib import Path

from hmm_pos.formats import text
from hmm_pos.formats.markup import text as markup_text
from hmm_pos.streaming import batches, job

SENTENCES = [
    [("Our", "PRP$", "our"), ("geese", "NNS", "goose"), ("swam", "VBD", "swim"), ("!", ".", "!")],
    [("Owls", "NNS", "owl"), ("hunted", "VBD", "hunt"), ("mice", "NNS", "mouse")],
]
CLEAN = [[token[:2] for token in sentence] for sentence in SENTENCES]
LEMMAS = [[token[2] for token in sentence] for sentence in SENTENCES]


def table(row, top="", before="", after="\n", end=""):
    """`row` may use the word, tag and lemma, the numbers n and z (from 0), and the sentence s."""
    return (
        top
        + "".join(
            before.format(s=s)
            + "".join(
                row.format(w=w, t=t, l=lemma, n=z + 1, z=z, s=s) + "\n"
                for z, (w, t, lemma) in enumerate(sentence)
            )
            + after
            for s, sentence in enumerate(SENTENCES, 1)
        )
        + end
    )


def json_lines(record):
    columns = (map(list, zip(*sentence, strict=True)) for sentence in SENTENCES)
    return "".join(json.dumps(record(*three)) + "\n" for three in columns)


CONLLU = "{n}\t{w}\t{l}\tX\t{t}\t_\t0\tdep\t_\t_"
SHAPES = {
    "conllu+lemmas.conll": table(CONLLU, before="# sent_id = {s}\n"),
    "conllu+lemmas.txt": table(CONLLU),
    "plus+lemmas.conllup": table("{w}\t{t}\t{l}\t*", "# global.columns = FORM XPOS LEMMA MY:X\n"),
    "conllx+lemmas.conll": table("{n}\t{w}\t{l}\tC\t{t}\t_\t0\tROOT\t_\t_"),
    "2009+lemmas.conll": table("{n}\t{w}\t{l}\t{l}\t{t}\t{t}\t_\t_\t0\t0\tROOT\tROOT\t_\t_"),
    "2003.conll": table("{w} {t} I-NP O", "-DOCSTART- -X- -X- O\n\n"),
    "2003.txt": table("{w} {t} I-NP O", "-DOCSTART- -X- O O\n\n"),
    "german2003+lemmas.conll": table("{w} {l} {t} I-NC O"),
    "2012+lemmas.gold_conll": table(
        "a/b/c_01  0  {z}  {w}  {t}  *  {l}  -  -  -  *  -",
        "#begin document (a/b/c_01); part 000\n",
        end="#end document\n",
    ),
    "markup+lemmas.tt": table(
        "{w}\t{t}\t{l}", '<text a="1 > 0">\n', "<s>\n", "</s>\n", "</text>\n"
    ),
    "cwb+lemmas.vrt": table("{w}\t{n}\t{l}\t{t}", "<!-- a note -->\n", '<s n="{s}">\n', "</s>\n"),
    "comments.tsv": table("{w}\t{t}", before="# text = a\tb\n# checked twice\n"),
    "numbered.tsv": table("{n}\t{w}\t{t}", after=""),
    "grouped.tsv": table("{s}\t{n}\t{w}\t{t}", after=""),
    "colons.tsv": table("{w} : {t}"),
    "entities.tsv": table("{w}\tO\t{t}"),
    "marks.tsv": table("{w}\t{t}", before="\ufeff"),
    "entities.csv": table("{s},{w},{t},O", "Sentence #,Word,POS,Tag\n", after=""),
    "documents+lemmas.csv": table(
        "d{s},1,{w},{l},{t}", "doc_id,sentence_id,token,lemma,pos\n", after=""
    ),
    "tweets.csv": table("7{s},{w},{t}", "tweet_id,word,tag\n", after=""),
    "offsets.tsv": table("{w}\t{n}0\t{n}5\t{t}\tO"),
    "r.csv": table('"{n}","{w}","{t}"', '"","V1","V2"\n', after=""),
    "r.tsv": table('"{n}" "{w}" "{t}"', '"word" "tag"\n'),
    "tagged+lemmas.jsonl": json_lines(lambda w, t, x: {"words": w, "tags": t, "lemmas": x}),
    "hub.json": json_lines(lambda w, t, _: {"tokens": w, "pos_tags": [1] * len(w), "xpos": t}),
    "objects.jsonl": json_lines(
        lambda w, t, _: {"tokens": [{"text": a, "tag": b} for a, b in zip(w, t, strict=True)]}
    ),
    "array.json": json.dumps(
        [{"tokens": [w for w, _ in s], "tags": [t for _, t in s]} for s in CLEAN], indent=1
    ),
    "negra.export": table(
        "{w}\t\t{t}\t--\tNK\t500",
        "%% a note\n#FORMAT 3\n#BOT WORDTAG\n1 NNS Y a plural noun\n#EOT WORDTAG\n",
        "#BOS {s} 0\n",
        "#500\tS\t--\t--\t0\n#EOS 1\n",
    ),
    "tiger+lemmas.txt": table("{w} {l} {t} -- NK 500 SB 501 %% x", "", "#BOS {s}\n", "#EOS 1\n"),
    "tei+lemmas.xml": table(
        '<w lemma="{l}" ana="#{t}">{w}</w>',
        '<?xml version="1.0"?>\n<TEI xmlns="urn:x">\n<teiHeader><p>Birds</p></teiHeader>\n',
        "<s>\n",
        "</s>\n",
        "</TEI>\n",
    ),
    "bnc+lemmas.xml": table("<w c5='{t}' hw='{l}' pos='X'>{w} </w>", "", '<s n="1">', "</s>\n"),
    "terminals+lemmas.xml": table('<t word="{w}" lemma="{l}" pos="{t}"/>', "", "<s>", "</s>\n"),
    "bars.iob": "".join(" ".join(f"{w}|{t}|O" for w, t in s) + "\n" for s in CLEAN),
    "factors+lemmas.txt": "".join(
        " ".join(f"{w}|{x}|{t}" for w, t, x in s) + "\n" for s in SENTENCES
    ),
    "lists.csv": "id,tokens,pos_tags\n"
    + "".join(f'0,"{[w for w, _ in s]}","{[t for _, t in s]}"\n' for s in CLEAN),
    "arrays.tsv": "tokens\ttags\n"
    + "".join(f"{[w for w, _ in s]}\t{[t for _, t in s]}\n".replace(",", "") for s in CLEAN),
    "underscore.txt": "Our_PRP$ geese_NNS swam_VBD !_.\nOwls_NNS hunted_VBD mice_NNS\n",
    "compounds.txt": "20200102-03-004-005/m [Our/PRP geese/NNS]np swam/VBD !/.\n".replace(
        "PRP", "PRP$"
    )
    + "[Owls/NNS hunted/VBD mice/NNS]/s\n",
    "chunks.pos": f"{'=' * 30}\n\n[ Our/PRP$ ]\n\n[ geese/NNS ]\nswam/VBD !/.\n\n"
    "[ Owls/NNS ]\nhunted/VBD\n[ mice/NNS ]\n",
    "trees.txt": "( (S\n (NP (PRP$ Our) (NNS geese))\n (VP (VBD swam) (NP (-NONE- *))) (. !)))\n"
    "(S (NNS Owls) (VP (VBD hunted)\n(NNS mice)))",
}

TREEBANK = """\
# text = don't 10 000
1-2	don't	_	_	_	_	_	_	_	_
1	do	do	AUX	VBP	Mood=Ind	0	root	_	_
2	n't	not	PART	RB	_	1	advmod	_	_
2.1	go	go	VERB	VB	_	_	_	1:dep	_
3	10 000	_	NUM	CD	_	1	obj	_	SpaceAfter=No

"""

RECORDS = {
    "a.csv": 'stars,id,text\n5,=r1,"The cat, it\nsat. A dog"\n3,r2,\n1,r3,They can\n',
    "a.tsv": 'id\ttext\n=r1\t"The cat, it\nsat. A dog"\nr2\t\nr3\tThey can\n',
    "a.jsonl": '{"id": "=r1", "text": "The cat, it\\nsat. A dog"}\n{"id": "r2", "text": null}\n'
    '{"id": "r3", "text": "They can"}\n',
}


def read(name):
    return Path(name).read_text(encoding="utf-8")


def read_in_chunks(monkeypatch, size):
    monkeypatch.setattr(job, "CHUNK", size)
    for module in text, markup_text, batches:
        monkeypatch.setattr(module, "LONG_CHUNK", size)
