"""From a word's scope, its sentence's quotations and its speakers to a stance."""

import re
from collections.abc import Collection
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from framekb.ontology.annotation import ROOT
from framekb.ontology.extraction import Stance
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.quotations import Quotation
from framekb.pipeline.extraction.stance.clauses import Clauses
from framekb.pipeline.extraction.stance.cues import claim_words
from framekb.pipeline.extraction.stance.endings import EndingReader
from framekb.pipeline.extraction.stance.marks import Marks
from framekb.pipeline.extraction.stance.scope import PLAIN, Scope, Voice, scope_of
from framekb.pipeline.extraction.stance.speakers import Speakers

_QUESTION = re.compile(r"\?[\W]*$")


class Judge:
    """One article's stances. Each sentence's marks, and each speaker, are worked out once."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._readers: dict[int, Clauses | EndingReader] = {}
        self._quotations: dict[int, list[Quotation]] = {}
        for quotation in discourse.quotations:
            for sentence in quotation.parts:
                self._quotations.setdefault(sentence, []).append(quotation)

    @cached_property
    def _speakers(self) -> Speakers:
        """Made at first need, since the names may be read a second time before that."""
        return Speakers(self._discourse)

    def stance(
        self, sentence: int, word: int, arguments: Collection[int], parties: Collection[int]
    ) -> Stance:
        """The stance on what `word` says of the words `arguments`, which refer to `parties`."""
        scope = self._reader(sentence).scope(word, arguments)
        named = self._discourse.named[sentence]
        if scope.presupposed and not parties and any(argument in named for argument in arguments):
            scope = self._as_part_of_its_clause(scope, sentence, word)
        if not scope.presupposed:
            scope = self._quoted(scope, sentence, word)
            if not scope.voices and self._source_follows(sentence):
                voices = self._reader(sentence + 1).sayings()
                scope = scope.under(Scope(voices=tuple(islice(voices, 1))))
        if not scope.voices:
            return Stance(scope.negated, scope.modality)
        speakers = list(map(self._speakers.of, scope.voices))
        others = [speaker for speaker in speakers if not speaker.is_among(parties)]
        is_charged = scope.modality in ("alleged", "denied")
        speaker = others[0] if others and not is_charged else speakers[0]
        return Stance(
            scope.negated,
            scope.modality or ("said" if others else None),
            speaker.referent,
            speaker.span if speaker.sentence == sentence else None,
        )

    def _as_part_of_its_clause(self, scope: Scope, sentence: int, word: int) -> Scope:
        """What no party may vouch for, such as a killing, is no fact for being said in passing."""
        reader, tree = self._reader(sentence), self._discourse.trees[sentence]
        above = (reader.scope(head, ()) for head in tree.ancestors(word))
        clause = next((outer for outer in above if not outer.presupposed), PLAIN)
        return replace(scope.under(clause.hearsay()), presupposed=False)

    def _reader(self, sentence: int) -> Clauses | EndingReader:
        if sentence not in self._readers:
            tree = self._discourse.trees[sentence]
            marks, future = Marks(tree, sentence), self._future(sentence)
            endings = claim_words(tree.lang).endings
            self._readers[sentence] = (
                EndingReader(marks, future, endings) if endings else Clauses(marks, future)
            )
        return self._readers[sentence]

    def _future(self, sentence: int) -> set[int]:
        """The words that are dated after the article."""
        tree, today = self._discourse.trees[sentence], self._discourse.article.date
        return {
            tree.words[tree.head(words)].head
            for dated in self._discourse.periods[sentence]
            if today
            and dated.marker not in ("until", "before")
            and dated.period.start[: len(today)] > today
            and (words := tree.within(dated.span))
        } - {ROOT}

    def _source_follows(self, sentence: int) -> bool:
        """Whether the next sentence says whose word this one is: "Lo riferisce la polizia"."""
        following = self._discourse.article.sentences[sentence + 1 : sentence + 2]
        return any(re.match(claim_words(own.lang).names_source, own.text) for own in following)

    def _quoted(self, scope: Scope, sentence: int, word: int) -> Scope:
        """Add the question mark that ends the word's sentence or quotation, and who is quoted."""
        text = self._discourse.article.sentences[sentence].text
        quotation = self._quotation(sentence, word)
        if quotation:
            text = text[: quotation.parts[sentence][1]]
        elif "?" in text and self._quotation_at(sentence, text.rindex("?")):
            text = ""
        if "?" in text and _QUESTION.search(text):
            scope = scope.under(scope_of("asked"))
        if quotation is None or any(self._is_outside(voice) for voice in scope.voices):
            return scope
        return scope.under(Scope(voices=(self._quoted_voice(quotation),)))

    def _quotation(self, sentence: int, word: int) -> Quotation | None:
        return self._quotation_at(sentence, self._discourse.trees[sentence].words[word].span[0])

    def _quotation_at(self, sentence: int, start: int) -> Quotation | None:
        for quotation in self._quotations.get(sentence, ()):
            if quotation.parts[sentence][0] <= start < quotation.parts[sentence][1]:
                return quotation
        return None

    def _is_outside(self, voice: Voice) -> bool:
        word = voice.source if voice.verb is None else voice.verb
        return word is not None and self._quotation(voice.sentence, word) is None

    def _quoted_voice(self, quotation: Quotation) -> Voice:
        """The saying beside either end, or the one that ends the sentence before, if it quotes."""
        first, last = min(quotation.parts), max(quotation.parts)
        near = [last, first]
        if first - 1 in self._quotations and not quotation.follows_break:
            near.append(first - 1)
        sayings = (voice for sentence in near for voice in self._reader(sentence).sayings())
        return next(filter(self._is_outside, sayings), Voice(first))
