"""A training corpus, and what every method draws from it, so that several can share the work."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from msgspec.structs import replace

from framekb.ontology.annotation import Article, FrameInstance, Sentence
from framekb.ontology.errors import FramekbError
from framekb.pipeline.lexicon.lemmas import target_words
from framekb.pipeline.methods.frames import examples
from framekb.pipeline.methods.phrases import Phrase, Phrases
from framekb.pipeline.methods.roles import Site
from framekb.pipeline.methods.table import Reach
from framekb.pipeline.methods.targets import WordVectors
from framekb.pipeline.methods.units import Units
from framekb.pipeline.parser import Parser
from framekb.pipeline.tree import Tree


class Lessons:
    """`parser` gives trees to the sentences that have none, and word vectors."""

    def __init__(self, sentences: Iterable[Sentence], parser: Parser) -> None:
        self.parser = parser
        self.trees = trees = trees_of([s for s in sentences if s.frames], parser)
        if not trees:
            raise FramekbError("no sentence has a frame to learn from; give an annotated corpus")
        self.units = units = {
            lang: Units.fit(lang, (tree for tree in trees if tree.lang == lang))
            for lang in sorted({tree.lang for tree in trees})
        }
        self.targets = [own for tree in trees for own in examples(units[tree.lang], tree)]
        self.sites = [
            site for tree in trees for site in sites(units[tree.lang], tree, tree.sentence.frames)
        ]
        self._phrases: dict[Reach, list[tuple[Phrase, str]]] = {}

    @cached_property
    def vectors(self) -> WordVectors:
        return WordVectors(self.parser, self.trees)

    def phrases(self, reach: Reach) -> list[tuple[Phrase, str]]:
        """The candidates and their roles, in the instances whose elements were annotated."""
        if reach not in self._phrases:
            annotated = (site for site in self.sites if not site.instance.unann)
            self._phrases[reach] = [own for site in annotated for own in site.labelled(reach)]
        return self._phrases[reach]


def sites(units: Units, tree: Tree, instances: Iterable[FrameInstance]) -> Iterator[Site]:
    phrases = Phrases(tree)
    for instance in instances:
        if words := target_words(tree, instance):
            yield Site(tree, phrases, words, units.of(tree, instance), instance)


def trees_of(sentences: Sequence[Sentence], parser: Parser) -> list[Tree]:
    def lacks_words(sentence: Sentence) -> bool:
        return bool(sentence.text.strip()) and not (sentence.words and sentence.lang)

    parsed = parser.pipe(
        Article(f"sentence {number}", sentence.text, sentence.lang, sentences=(sentence,))
        for number, sentence in enumerate(sentences, 1)
        if lacks_words(sentence)
    )
    trees = []
    for own in sentences:
        found = next(parsed).sentences[0] if lacks_words(own) else own
        trees.append(Tree(replace(own, lang=found.lang, words=own.words or found.words)))
    return trees
