"""The tagger: a trained model and everything that can be asked of it."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hmm_pos._util.arguments import as_words, check_whole, not_one_of
from hmm_pos._util.arrays import Array
from hmm_pos._util.atomic import replacing
from hmm_pos._util.lazy import lazy
from hmm_pos.annotation.table import Annotation
from hmm_pos.corpus.counts import Counts, TaggedSentences, as_counts
from hmm_pos.corpus.provenance import about_files, noting_files, without_score
from hmm_pos.corpus.sentence import in_tags_of
from hmm_pos.corpus.states import State, Token
from hmm_pos.engine import Engine
from hmm_pos.options import Options
from hmm_pos.pipeline.decoder import Decoder
from hmm_pos.pipeline.opening import opened
from hmm_pos.pipeline.posterior import Posterior
from hmm_pos.storage import container, model_file
from hmm_pos.storage.model_file import Model
from hmm_pos.tag.decoding.impossible import ImpossibleSentenceError

if TYPE_CHECKING:
    from hmm_pos.explain.probabilities import ProbabilityTable
    from hmm_pos.explain.trellis import Trellis

Tags = str | Iterable[str]
Allowed = Mapping[int, Tags]
AllowedStates = dict[int, tuple[int, ...]]  # by position, the numbers of the states
TaggedWords = list[tuple[str, str]]

TAGSETS = (None, "upos", "universal")
GRIDS = "viterbi", "forward", "backward"
MAX_N_BEST = 100_000


class Tagger:
    """An immutable tagger, safe to share between threads. Get one from `train` or `load`."""

    def __init__(
        self, model: Model, options: Options | None = None, name: str = "the model"
    ) -> None:
        if not isinstance(model, Model) or model.tables is None or options is None:
            raise TypeError("make a Tagger with hmm_pos.train(sentences) or hmm_pos.load(path)")
        self._model, self._options, self._name = model, options, name
        self._engine = Engine(model, options, name)
        self._decoders: dict[str | None, Decoder[Any]] = {}

    @property
    def options(self) -> Options:
        """The training options."""
        return self._options

    @property
    def tags(self) -> tuple[str, ...]:
        """The model's own tags, sorted."""
        return tuple(sorted(self._engine.runtime.by_tag))

    @lazy
    def states(self) -> tuple[State, ...]:
        """The (tag, upos, feats) of each state, by number. State 0 is the sentence boundary."""
        return tuple(self._model.states)

    @property
    def n_lattice_states(self) -> int:
        """How many groups of states Viterbi searches. A second search chooses within a group."""
        return len(set(self._model.groups) or self.states) - 1

    @property
    def lexicon(self) -> dict[str, tuple[str, ...]]:
        """The words that `with_lexicon` added, each with its tags."""
        return {word: tuple(entry) for word, entry in self._model.lexicon.items()}

    @property
    def about(self) -> dict[str, str]:
        """What is known of the model, such as its "language", "source", "licence" and "score"."""
        return dict(self._model.about)

    @lazy
    def counts(self) -> Counts:
        """The counts that the model was estimated from."""
        return model_file.unpack_counts(self._model.counts, self._name)

    def tag(
        self, words: Iterable[str], tagset: str | None = None, allowed: Allowed | None = None
    ) -> TaggedWords:
        """Tag one sentence that is already split into words.

        Args:
            words: The words of one sentence.
            tagset: None for the model's own tags, "upos", or "universal" for NLTK's 12 classes.
            allowed: Maps a position, from 0, to the tag or tags that its word may take.

        Returns:
            A (word, tag) pair for each word.

        Raises:
            TypeError: `words` is a string. For raw text, use `tag_text`.
            ValueError: The model lacks an allowed tag, or cannot give this tag set.
            ImpossibleSentenceError: A strict model gives the sentence probability 0.
        """
        decoder = self._decoders.get(tagset) or self._decoder_for(tagset)
        if allowed is None:
            tagged = decoder.tag(words)
        else:
            words = as_words(words)
            tagged = decoder.tag(words, self._constraints(allowed, words))
        if tagset == "upos" and self._engine.tag_map.needs_context:
            return self._with_upos(tagged)
        return tagged

    def tag_sents(
        self, sentences: Iterable[Iterable[str]], tagset: str | None = None
    ) -> list[TaggedWords]:
        """Tag many sentences. This is faster than calling `tag` on each, and has the same errors.

        Args:
            sentences: The sentences, each a list of words.
            tagset: As for `tag`.

        Returns:
            The (word, tag) pairs of each sentence.
        """
        tagged = self._decoder_for(tagset).tag_sents(sentences)
        if tagset == "upos" and self._engine.tag_map.needs_context:
            return list(map(self._with_upos, tagged))
        return tagged

    def lemmatize(
        self, words: Iterable[str], tags: Iterable[Tags | None] | None = None
    ) -> list[str]:
        """Lemmatise one sentence that is already split into words.

        Args:
            words: The words of one sentence.
            tags: For each word, one of the model's tags or a UPOS; a list of those to choose from;
                or None, to let the model decide.

        Returns:
            A lemma for each word.

        Raises:
            ValueError: The model has no lemmas, or a tag is neither one of its own nor a UPOS.
        """
        if tags is None:
            return self._lemma_decoder.tag(words)
        words = as_words(words)
        allowed = {
            i: states
            for i, tag in _by_position(tags, words).items()
            if tag and (states := sum(map(self._engine.states_named, _as_tags(tag)), ()))
        }
        return self._lemma_decoder.tag(words, allowed)

    def tokenize(self, text: str, lines: bool = False) -> list[list[str]]:
        """Split raw text into sentences and words, as the training corpus was split.

        Args:
            text: One string.
            lines: Whether each line is one sentence.

        Returns:
            The words of each sentence.
        """
        return self._engine.annotator(["word"], lines).text(text).lists("word")

    def tag_text(
        self, text: str, tagset: str | None = None, lines: bool = False
    ) -> list[TaggedWords]:
        """Split raw text and tag it.

        Args:
            text: One string.
            tagset: As for `tag`.
            lines: Whether each line is one sentence.

        Returns:
            The (word, tag) pairs of each sentence.

        Raises:
            ValueError: The model cannot give this tag set.
        """
        self._decoder_for(tagset)  # refuses a wrong tag set
        part = self._engine.annotator(["word", tagset or "tag"], lines).text(text)
        sentences = zip(part.lists("word"), part.lists(tagset or "tag"), strict=True)
        return [list(zip(words, tags, strict=True)) for words, tags in sentences]

    def annotate(
        self,
        texts: str | Iterable[str | None],
        columns: Iterable[str] | None = None,
        threads: int = 1,
        lines: bool = False,
        ids: Iterable[Any] | None = None,
    ) -> Annotation:
        """Split, tag and lemmatise one or many raw texts. This is the fastest way in.

        Args:
            texts: A string, or any iterable of them, such as a data frame's column.
            columns: The columns to compute. By default, all but "probability".
            threads: How many threads to use. The result is the same.
            lines: Whether each line is one sentence.
            ids: One for each text. They become the column "id".

        Returns:
            A table with a row for each word.

        Raises:
            TypeError: A text is neither a string nor a missing value.
            ValueError: The model lacks a column, or there is not one id for each text.
        """
        chosen = self._engine.layers.choose(columns, has_ids=ids is not None)
        return self._engine.annotator(chosen, lines).table(texts, threads, ids)

    def phrases(
        self,
        texts: str | Iterable[str | None],
        pattern: str | None = None,
        threads: int = 1,
        lines: bool = False,
        ids: Iterable[Any] | None = None,
    ) -> Annotation:
        """Find phrases in one or many raw texts.

        Args:
            texts: As for `annotate`.
            pattern: Such as `"ADJ* NOUN+"`. By default, simple noun phrases are found.
            threads: As for `annotate`.
            lines: As for `annotate`.
            ids: As for `annotate`.

        Returns:
            A table with a row for each phrase. Its columns are "doc", "sentence", "start", "end",
            "phrase", "lemma" if the model has lemmas, and "id" if `ids` are given.

        Raises:
            ValueError: The pattern is wrong. The message points at the place.
        """
        finder, present = self._engine.phrase_finder(pattern), self._engine.layers.choose(None)
        needed = {"word", "start", "end", "upos", "lemma", *finder.pattern.columns}
        annotator = self._engine.annotator([*needed.intersection(present), "flags"], lines)
        columns = ["id"] * (ids is not None) + ["doc", "sentence", "start", "end", "phrase"]
        columns += ["lemma"] * ("lemma" in present)
        return annotator.table(texts, threads, ids, (columns, finder.rows))

    def analyze(self, words: Iterable[str], allowed: Allowed | None = None) -> list[Token]:
        """Tag one sentence, with probabilities. The errors are those of `tag`.

        Args:
            words: The words of one sentence.
            allowed: As for `tag`.

        Returns:
            A `Token` for each word.
        """
        words = as_words(words)
        return self._tokens(words, self._posterior(words, allowed))

    def n_best(
        self, words: Iterable[str], n: int, allowed: Allowed | None = None
    ) -> list[tuple[list[str], float]]:
        """Find the likeliest sequences of tags.

        Args:
            words: The words of one sentence.
            n: The most sequences to return.
            allowed: As for `tag`.

        Returns:
            Distinct (tags, probability) pairs, best first.

        Raises:
            ValueError: `n` is not from 1 to 100,000.
        """
        check_whole("n", n, 1, MAX_N_BEST)
        words = as_words(words)
        try:
            posterior = self._posterior(words, allowed, exact=True)
        except ImpossibleSentenceError:
            return []
        return [
            (sequence, min(math.exp(score - posterior.log_total), 1.0))
            for sequence, score in posterior.best_sequences(n, self._labels)
        ]

    def log_score(self, words: Iterable[str], tags: Iterable[str] | None = None) -> float:
        """Score a sequence of tags, or sum the scores of all sequences.

        Args:
            words: The words of one sentence.
            tags: A tag for each word. Without tags, this is the forward algorithm.

        Returns:
            The natural log of the score, which is not normalised.

        Raises:
            ValueError: There is not one tag for each word, or the model lacks a tag.
        """
        words = as_words(words)
        allowed = None if tags is None else _by_position(tags, words)
        try:
            return self._posterior(words, allowed, exact=True, narrow=True).log_total
        except ImpossibleSentenceError:
            return -math.inf

    def explain(
        self, words: str | Iterable[str], allowed: Allowed | None = None, grid: bool | str = False
    ) -> "Trellis":
        """Show how one sentence gets its tags. The errors are those of `tag`.

        Args:
            words: The sentence, as a string or as a list of words.
            allowed: As for `tag`.
            grid: "viterbi", "forward" or "backward" adds every cell of that algorithm. True means
                "viterbi".

        Returns:
            A `Trellis`, which is a `Grid` if `grid` is given.
        """
        from hmm_pos.explain.grid import Grid
        from hmm_pos.explain.rescoring import changes
        from hmm_pos.explain.trellis import Trellis

        if isinstance(grid, str) and grid not in GRIDS:
            raise not_one_of("grid", grid, GRIDS)
        if isinstance(words, str):
            words = [word for sentence in self.tokenize(words) for word in sentence]
        words = as_words(words)
        posterior = self._posterior(words, allowed)
        groups = self._model.groups or range(len(self.states))
        final = [groups[state] for state in posterior.states()]
        rescored = changes(self._engine.runtime, words, self._constraints(allowed, words), final)
        tokens = self._tokens(words, posterior)
        if not grid:
            return Trellis(tokens, posterior, rescored)
        if grid == "backward" and self._options.strict:
            # A book's backward grid also has the cells of tags that cannot emit their word.
            tags = {tag for token in tokens for tag in token.alternatives}
            every_tag: Allowed = dict.fromkeys(range(len(words)), tags)
            posterior = self._posterior(words, {**every_tag, **(allowed or {})})
        algorithm = grid if isinstance(grid, str) else "viterbi"
        return Grid(tokens, posterior, rescored, self._engine.distributions, algorithm)

    def transition_table(self, after: str | None = None) -> "ProbabilityTable":
        """Get the probabilities of transitions.

        Args:
            after: A tag, to get the trigrams that begin with it.

        Returns:
            A `ProbabilityTable`, in which `table[tag][next]` is P(next | tag).

        Raises:
            ValueError: The model lacks the tag.
        """
        return self._engine.distributions.transition_table(after)

    def emission_table(self, words: Iterable[str] | None = None) -> "ProbabilityTable":
        """Get the probabilities of emissions.

        Args:
            words: The columns. By default, the whole vocabulary.

        Returns:
            A `ProbabilityTable`, in which `table[tag][word]` is P(word | tag).
        """
        return self._engine.distributions.emission_table(words)

    def sample(
        self, n: int, seed: int | None = None, length: int | None = None
    ) -> list[TaggedWords]:
        """Draw random sentences from the model.

        Args:
            n: How many sentences.
            seed: The same seed gives the same sentences.
            length: The number of words in each. By default, a sentence ends by chance.

        Returns:
            The (word, tag) pairs of each sentence.

        Raises:
            ValueError: The model cannot make a sentence of this length.
        """
        return self._engine.distributions.sampler.sample(n, seed, length)

    def update(self, sentences: TaggedSentences | Counts) -> "Tagger":
        """Add tagged sentences to a model. The errors are those of `train`.

        Args:
            sentences: As for `train`.

        Returns:
            A new tagger, with the counts of the old and the new sentences together. Its rescorers
            are trained on from their present weights.
        """
        from hmm_pos.corpus.typos import warn_of_typos
        from hmm_pos.pipeline.train.learning import learnt_model
        from hmm_pos.tag.emissions.bare_words import check_bare_tags

        files: set[str] = set()
        sentences = in_tags_of(self.states, sentences)
        new = as_counts(noting_files(sentences, files), self._options.rescore)
        counts = self.counts + new
        if not counts.trust:  # a file of format 2 may have untagged text that it never used
            counts.untagged = None
        warn_of_typos(counts, new.first_seen)
        check_bare_tags(counts)
        model = self._model._replace(about=about_files(files, without_score(self.about)))
        return Tagger(learnt_model(model, counts, self._options), self._options)

    def with_lexicon(self, lexicon: Mapping[str, Tags | Mapping[str, str | None]]) -> "Tagger":
        """Fix the tags that some words may take.

        Args:
            lexicon: Maps a word to a tag, to a list of tags, or to `{tag: lemma}`.

        Returns:
            A new tagger, in which context chooses among each listed word's tags.

        Raises:
            ValueError: The model lacks one of the tags.
        """
        if not isinstance(lexicon, Mapping) or not all(isinstance(word, str) for word in lexicon):
            raise TypeError("pass a dictionary from words to tags, as in {'quillet': ['NN', 'VB']}")
        entries = {word: _as_entry(tags) for word, tags in lexicon.items()}
        return changed(self, lexicon=self._model.lexicon | entries)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model to one file. A failed save leaves the old file as it was.

        Args:
            path: The file's name, such as "my.hmm".

        Raises:
            OSError: The file cannot be written.
        """
        with replacing(path) as file:
            file.write(self.to_bytes())

    def to_bytes(self) -> bytes:
        """The content of the file that `save` writes."""
        return model_file.encode(self._model)

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "the model") -> "Tagger":
        """Open a model that is in memory.

        Args:
            content: What `to_bytes` gave.
            name: What errors call the model.

        Returns:
            The tagger.

        Raises:
            ModelFileError: The content is no model, or is damaged.
        """
        return _opened(bytes(content), name)

    def __reduce__(self) -> tuple[Any, ...]:
        return Tagger, (self._model, self._options, self._name)

    def __repr__(self) -> str:
        options = self.options
        if options.strict:
            return f"<Tagger: {len(self.tags)} tags, order 2, strict>"
        return (
            f"<Tagger: {len(self.tags)} tags, order {options.order}, "
            f"{options.smoothing.name} smoothing, {options.unknown.name} unknown words>"
        )

    def _constraints(self, allowed: Allowed | None, words: list[str]) -> AllowedStates | None:
        """Turn `allowed` into what a decoder takes."""
        if allowed is None:
            return None
        if not isinstance(allowed, Mapping) or not all(hasattr(i, "__index__") for i in allowed):
            raise TypeError(
                "allowed must map positions to tags, as in {1: 'VBP', 2: ['NN', 'VB']}; "
                "for words, use with_lexicon"
            )
        for position in allowed:
            if not -len(words) <= position < len(words):
                raise ValueError(
                    f"allowed has the position {position!r}, but the sentence has {len(words)} "
                    "words; positions count from 0"
                )
        states_for = self._engine.runtime.states_for
        return {i % len(words): states_for(_as_tags(tags)) for i, tags in allowed.items()}

    def _decoder_for(self, tagset: str | None) -> "Decoder[Any]":
        if tagset not in self._decoders:
            labels = tuple(self._labels_in(tagset))
            self._decoders[tagset] = Decoder(self._engine.runtime.workers, labels, None, None)
        return self._decoders[tagset]

    @lazy
    def _lemma_decoder(self) -> "Decoder[str]":
        self._engine.layers.require("lemma")
        return self._engine.decoder(lambda word, state, lemma: lemma, features=False, lemmas=True)

    def _labels_in(self, tagset: str | None) -> list[str] | range:
        """Each state's label. Where UPOS depends on context, that is a number for `_with_upos`."""
        if tagset is None:
            return [state.tag for state in self.states]
        if tagset not in TAGSETS:
            raise not_one_of("tagset", tagset, TAGSETS)
        if not (tag_map := self._engine.tag_map).known:
            raise ValueError(
                f"this model's tags have no known mapping to {tagset!r}; "
                "train on (word, tag, upos, feats) tokens, or leave tagset out"
            )
        if tagset == "universal":
            return tag_map.universal
        return range(len(self.states)) if tag_map.needs_context else tag_map.upos

    def _with_upos(self, numbered: list[tuple[str, int]]) -> TaggedWords:
        words = [word for word, _ in numbered]
        classes = self._engine.tag_map.upos_in_context(words, [state for _, state in numbered])
        return list(zip(words, classes, strict=True))

    @lazy
    def _labels(self) -> list[tuple[str, str, str]]:
        layers = zip(self.states, self._engine.tag_map.upos, strict=True)
        return [(state.tag, upos, state.feats) for state, upos in layers]

    def _tokens(self, words: list[str], posterior: Posterior) -> list[Token]:
        classes = None
        if self._engine.tag_map.needs_context:
            classes = self._engine.tag_map.upos_in_context(words, posterior.states())
        return posterior.tokens(Token, words, self._labels, classes, self._engine.runtime.lemmas)

    def _posterior(
        self, words: list[str], allowed: Allowed | None, exact: bool = False, narrow: bool = False
    ) -> Posterior:
        runtime, constraints = self._engine.runtime, self._constraints(allowed, words)
        morphology = None if exact else runtime.morphology
        return Posterior(runtime.workers, morphology, words, constraints, exact, narrow)


def engine_of(tagger: Tagger) -> Engine:
    """The tagger's inner workings, for the rest of the package and for the integrations."""
    return tagger._engine


def _by_position(tags: Iterable[Any], words: list[str]) -> dict[int, Any]:
    if len(given := as_words(tags)) != len(words):
        raise ValueError(f"got {len(words)} words and {len(given)} tags; give one tag a word")
    return dict(enumerate(given))


def _as_tags(tags: Tags) -> tuple[str, ...]:
    if isinstance(tags, str):
        return (tags,)
    listed = list(tags) if isinstance(tags, Iterable) else [tags]
    if not all(isinstance(tag, str) for tag in listed):
        raise TypeError(f"expected a tag or a list of tags, as in ['NN', 'VB']; got {tags!r}")
    return tuple(sorted(set(listed)))


def _as_entry(tags: Tags | Mapping[str, str | None]) -> dict[str, str]:
    lemmas = tags if isinstance(tags, Mapping) else {}
    if not all(isinstance(lemma, str | None) for lemma in lemmas.values()):
        raise TypeError(f"expected a lemma for each tag, as in {{'NNS': 'goose'}}; got {tags!r}")
    return {tag: (lemmas.get(tag) or "").strip() for tag in _as_tags(tags)}


def changed(tagger: Tagger, **fields: Any) -> Tagger:
    """A tagger whose `Model` has new values for these fields."""
    return Tagger(tagger._model._replace(**fields), tagger.options, tagger._name)


def with_about(tagger: Tagger, facts: Mapping[str, str]) -> Tagger:
    return changed(tagger, about=tagger.about | dict(facts))


def without_rescorers(tagger: Tagger) -> Tagger:
    options = replace(tagger.options, rescore=False)
    about = without_score(tagger.about)
    model = tagger._model._replace(options=options.to_json(), rescorers={}, about=about)
    return Tagger(model, options, tagger._name)


def open_model(path: str | os.PathLike[str], current_only: bool = False) -> Tagger:
    """The model in a file. An older file's tables are estimated again, unless `current_only`."""
    name = os.fspath(path)
    return _opened(container.read(name), name, current_only)


def _opened(content: bytes | Array, name: str, current_only: bool = False) -> Tagger:
    model, options = opened(content, name, current_only)
    with model_file.reported_as_damage(name):
        return Tagger(model, options, name)
