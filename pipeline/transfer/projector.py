"""Projecting a stream of sentence pairs, a batch at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from framekb.ontology.alignment import Alignment
from framekb.ontology.annotation import Article, FrameInstance, Original, Sentence
from framekb.ontology.digest import digest
from framekb.ontology.errors import Notice, Report, require_choice
from framekb.pipeline.parser import Parser
from framekb.pipeline.parser.opinion import Opinion
from framekb.pipeline.transfer.aligner import UNRELATED, Aligner
from framekb.pipeline.transfer.bitext import Bitext, forms
from framekb.pipeline.transfer.combined import Combined
from framekb.pipeline.transfer.instances import all_lost, carry
from framekb.pipeline.transfer.methods import DependentBased, HeadBased, WordBased
from framekb.pipeline.transfer.names import carry_names
from framekb.pipeline.transfer.records import Cause, Pair, Projection

METHODS: dict[str, type[WordBased]] = {
    "combined": Combined,
    "words": WordBased,
    "head": HeadBased,
    "dependent": DependentBased,
}
PAIRS_A_BATCH = 200
MOST_WORDS = 400
"""Every span of a translation is weighed for every element."""


class Projector:
    def __init__(self, parser: Parser, aligner: Aligner, report: Report) -> None:
        self._parser, self._aligner, self._report = parser, aligner, report

    def project(
        self, pairs: Iterable[Pair], method: str, *, names: bool = False
    ) -> Iterator[Projection]:
        """One projection for each pair, in order. Each target needs its `lang`.

        With `names`, a translation has its source's names in place of the parser's.
        """
        require_choice("the method", method, METHODS)
        return self._project(pairs, METHODS[method], names)

    def prepare(self, pairs: Iterable[Pair]) -> Iterator[tuple[Pair, Bitext, Opinion]]:
        """Each pair with its trees and links, and the parser's opinion of its translation."""
        pairs = iter(pairs)
        while batch := list(islice(pairs, PAIRS_A_BATCH)):
            sources = list(self._sources(batch))
            opinions = self._parser.opinions([pair.target for pair in batch])
            targets = [
                replace(opinion.sentence, words=pair.target.words or opinion.sentence.words)
                for pair, opinion in zip(batch, opinions, strict=True)
            ]
            sides = list(zip(batch, sources, targets, strict=True))
            unlinked = [(s, t) for pair, s, t in sides if not pair.alignment and _alignable(s, t)]
            found = self._aligner.align((forms(s), forms(t)) for s, t in unlinked)
            for (pair, source, target), opinion in zip(sides, opinions, strict=True):
                if _alignable(source, target):
                    alignment = pair.alignment or next(found)
                else:
                    alignment = Alignment((), (), score=0.0)
                yield pair, Bitext(source, target, alignment), opinion

    def _project(
        self, pairs: Iterable[Pair], method: type[WordBased], names: bool
    ) -> Iterator[Projection]:
        previous, end, doubted = Original("", ""), 0, False
        for number, (pair, bitext, opinion) in enumerate(self.prepare(pairs), 1):
            source, target = bitext.source.sentence, bitext.target.sentence
            frames: tuple[FrameInstance, ...]
            if source.words and source.lang == target.lang and not doubted:
                doubted = True
                doubt = f"the source is in {target.lang} too; it goes first, then the translation"
                self._report(Notice(f"pair {number}", doubt))
            if cause := _obstacle(bitext):
                # A low score is the aligner's judgement, not a fault in the input.
                skipped = cause is not Cause.UNRELATED
                self._report(Notice(f"pair {number}", f"{cause}; nothing is projected", skipped))
                frames, lost = (), all_lost(source.frames, cause)
            else:
                frames, lost = carry(method(bitext, opinion))
            if names:
                target = replace(target, names=() if cause else carry_names(bitext))
            home = pair.article or Article("", "")
            original = Original(source.text, source.lang, home.id, source.start)
            follows = home.id and home.id == previous.article and source.start > previous.start
            start = end + 1 if follows else 0
            previous, end = original, start + len(target.text)
            target = replace(
                target, start=start, frames=frames, original=original if source.words else None
            )
            article = replace(
                home,
                id=f"{home.id or digest(source.text, target.text)}@{target.lang}",
                text=target.text,
                lang=target.lang,
                sentences=(target,),
            )
            yield Projection(source, target, bitext.alignment(), lost, article)

    def _sources(self, batch: Sequence[Pair]) -> Iterator[Sentence]:
        """The sources, with what they lack of a tree, a language and frames from the parser."""

        def lacking(pair: Pair) -> bool:
            return pair.raw or not (pair.source.words and pair.source.lang)

        # As one article, since a language is hard to tell from one sentence.
        wanted = tuple(pair.source for pair in batch if lacking(pair))
        articles = [Article("of sources", "", sentences=wanted)] if wanted else []
        parsed = (s for a in self._parser.pipe(articles, self._report) for s in a.sentences)
        for pair in batch:
            given = pair.source
            found = next(parsed) if lacking(pair) else given
            yield replace(
                given,
                lang=found.lang,
                words=given.words or found.words,
                names=given.names or found.names,
                frames=found.frames if pair.raw else given.frames,
            )


def _alignable(*sides: Sentence) -> bool:
    return all(0 < len(side.words) <= MOST_WORDS for side in sides)


def _obstacle(bitext: Bitext) -> Cause | None:
    if not bitext.target.words:
        return Cause.NO_TRANSLATION if bitext.source.words else None
    if not bitext.source.words:
        return Cause.NO_SOURCE
    if max(bitext.links.shape) > MOST_WORDS:
        return Cause.TOO_LONG
    return Cause.UNRELATED if bitext.score < UNRELATED else None
