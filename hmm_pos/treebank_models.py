"""The model of a language or of a treebank: trained on first use, and then read from the cache."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from hmm_pos import __version__
from hmm_pos._util.progress import counted, training_progress, warn
from hmm_pos.catalogue.cache import cache_folder, making
from hmm_pos.catalogue.languages import licence_terms
from hmm_pos.catalogue.treebanks import LanguageRelease, Treebank, credit
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.storage.container import ModelFileError
from hmm_pos.tagger import Tagger, engine_of, open_model, with_about

if TYPE_CHECKING:
    from hmm_pos.language_corpus import LanguageCorpus

Named = LanguageRelease | Treebank

_LEFT_OUT = 3  # a training split is said to be small if the rest is this many times as large


def model_path(named: Named) -> Path:
    """Each version of hmm_pos has its own models, so that an upgrade brings its improvements."""
    name = named.name.lower() if isinstance(named, Treebank) else named.language.code
    return cache_folder() / f"models-{__version__}" / f"{name}-{named.release}.hmm"


def cached_model(named: Named) -> Tagger | None:
    try:
        return open_model(model_path(named), current_only=True)
    except (FileNotFoundError, NotADirectoryError, ModelFileError):
        return None


def model_of(named: Named, completes: bool = False) -> tuple[Tagger, str]:
    """A model and its file. With `completes`, the treebanks that it lacks are tried again."""
    path = model_path(named)
    if (tagger := cached_model(named)) and not (completes and "lacks" in tagger.about):
        return tagger, str(path)
    with making(path, f"the model of {named}") as scratch:
        old, new = cached_model(named), None
        if old is None and path.exists():
            warn(f"{path} is damaged or outdated, and is being made again.")
        if isinstance(named, Treebank):
            new = None if old else _treebank_model(named)
        elif old is None or (completes and "lacks" in old.about):
            new = _language_model(named, old)
        if new:
            new.save(scratch / path.name)
            (scratch / path.name).replace(path)
            warn(f"Saved the model as {path}")
    return open_model(path), str(path)


def _treebank_model(treebank: Treebank) -> Tagger:
    from hmm_pos.formats.corpus import corpus_files, read_treebank, splits_of

    source, language = str(treebank), treebank.language
    warn(credit(source))
    split = "train" if "train" in splits_of(source) else "all"
    warn("Training." if split == "train" else "Training on every split, as none is for training.")
    size, whole = (
        sum(Path(file).stat().st_size for file in corpus_files(source, None, name))
        for name in (split, "all")
    )
    if whole - size > _LEFT_OUT * size:
        other = f", or load {language.code}" if language else ""
        warn(
            f"The training split is only {size / whole:.0%} of the treebank. To use its test split "
            f"too, run `hmm-pos train {source} --split all -o my.hmm`{other}."
        )
    return _trained(read_treebank(source, split), language.code if language else None)


def _language_model(named: LanguageRelease, old: Tagger | None) -> Tagger | None:
    """The language's model, or None if no treebank can be added to an `old` one."""
    from hmm_pos.language_corpus import LanguageCorpus

    language = named.language
    if old is None:
        listed = (f"UD {row.name} ({licence_terms(row.licence)})" for row in language.treebanks)
        warn(f"The model for {language.name} is trained once, on {'; '.join(listed)}.")
    corpus = LanguageCorpus(named)
    corpus.fetch_further()
    if old and all(treebank.note["source"] in old.about["source"] for treebank in corpus.further):
        return None
    warn("Training.")
    tagger = _trained(corpus.sentences("train"), language.code)
    facts = _facts(tagger, corpus)
    for name, said in ("score", "It scores"), ("genres", "Its genres are"):
        if name in facts:
            warn(f"{said} {facts[name]}.")
    if missing := engine_of(tagger).layers.missing:
        warn(f"It has no {' or '.join(missing)}, as its treebanks have none.")
    if language.is_small:
        warn("Its corpus is small, so expect many errors on other text.")
    if "lacks" in facts:
        warn(f"It lacks {facts['lacks']}; to complete it, run `hmm-pos download {named}`.")
    return with_about(tagger, facts)


def _trained(sentences: Iterable[Sentence], code: str | None) -> Tagger:
    from hmm_pos.dictionaries import code_of
    from hmm_pos.training import train

    with training_progress() as advance:
        return train(counted(sentences, advance), dictionary=code and code_of(code))


def _facts(tagger: Tagger, corpus: "LanguageCorpus") -> dict[str, str]:
    """What `about` says of a language's model, beyond its sources and their licences."""
    from hmm_pos.evaluation.tags import compare
    from hmm_pos.formats.corpus import splits_of

    genres = {genre for treebank in (corpus.main, *corpus.further) for genre in treebank.genres}
    facts = {
        "genres": ", ".join(sorted(genres)),
        "lacks": "; ".join(f"UD {treebank.name}" for treebank in corpus.lacking),
    }
    if "test" in splits_of(str(corpus.main)) and (gold := list(corpus.sentences("test"))):
        part = "a held-out tenth" if corpus.is_undivided else "the test split"
        scores = compare(tagger, gold).summary
        facts["score"] = f"{scores} on the words of {part} of UD {corpus.main.name}"
    return {name: fact for name, fact in facts.items() if fact}
