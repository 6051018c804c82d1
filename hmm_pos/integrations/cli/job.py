"""What `hmm-pos tag` does to one piece of input, in this process or in a worker."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from hmm_pos.display.escaping import printable
from hmm_pos.formats.source import Piece, Source
from hmm_pos.tagger import Tagger

from . import inputs, outputs


@dataclass
class Job:
    tagger: Tagger
    output_format: str
    tagset: str | None
    confidence: bool
    lang: str
    to_terminal: bool
    replaced: list[str]  # the inputs that the output will overwrite

    def __call__(self, source: Source, input_format: str, piece: Piece) -> bytes:
        if input_format == "text":
            sentences = inputs.read_text(source, piece, self._splitter)
        elif input_format == "tokens":
            sentences = inputs.read_tokens(piece)
        elif input_format == "vertical":
            sentences = inputs.read_vertical(source, piece, source.path in self.replaced)
        else:
            sentences = inputs.read_conllu(source, piece)
        text = self._write(sentences, piece.continues)
        return (printable(text, keep="\t\n") if self.to_terminal else text).encode()

    def _write(self, sentences: inputs.Sentences, continues: bool) -> str:
        plain = outputs.PLAIN.get(self.output_format)
        if plain is not None and self.tagset is None and not self.confidence:
            return plain.join(self._finished_tokens(sentences.words), continues)
        tagged = list(map(self._tagged, sentences.words, self._states(sentences.words)))
        if plain is not None:
            return plain.join(list(map(plain.tokens, tagged)), continues)
        if self.output_format == "jsonl":
            return "".join(map(outputs.json_line, tagged))
        spaces = sentences.spaces or [[]] * len(tagged)
        lines = sentences.lines or map(outputs.new_conllu_lines, sentences.words, spaces)
        text = "".join(
            outputs.fill_conllu(*pair, self._column) + "\n"
            for pair in zip(lines, tagged, strict=True)
        )
        return text[:-1] if continues and sentences.lines else text

    def _tagged(self, words: list[str], states: list[int]) -> outputs.Tagged:
        tagger, tag_map = self.tagger, self.tagger.tag_map
        upos = tag_map.upos_in_context(words, states) if tag_map.known else None
        if self.tagset is None:
            tags = [tagger.states[state].tag for state in states]
        else:
            tags = [tag for _, tag in tagger.tag(words, self.tagset)]
        return outputs.Tagged(
            words,
            tags,
            upos,
            [tagger.states[state].feats for state in states] if self._has_feats else None,
            [round(t.probability, 4) for t in tagger.analyze(words)] if self.confidence else None,
        )

    @cached_property
    def _splitter(self) -> inputs.Splitter:
        return inputs.Splitter(self.lang)

    @cached_property
    def _states(self) -> Callable[[list[list[str]]], list[list[int]]]:
        return self.tagger.decoder(lambda _word, state: state).tag_sents

    @cached_property
    def _finished_tokens(self) -> Callable[[list[list[str]]], list[list[str]]]:
        """Tags straight to output text, so that each word and tag is formatted only once."""
        separator = outputs.PLAIN[self.output_format].between_fields
        endings = [separator + state.tag for state in self.tagger.states]
        return self.tagger.decoder(lambda word, state: word + endings[state]).tag_sents

    @cached_property
    def _column(self) -> str:
        return outputs.conllu_column(self.tagger.states)

    @cached_property
    def _has_feats(self) -> bool:
        return any(state.feats for state in self.tagger.states)
