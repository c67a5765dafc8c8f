"""An article's sentences, and who or what their phrases stand for."""

from collections.abc import Mapping, Sequence
from itertools import count

from framekb.ontology.annotation import Article, Span
from framekb.ontology.correction import Correction
from framekb.ontology.extraction import Mention, Referent
from framekb.ontology.names import fold
from framekb.ontology.relations import EndType
from framekb.pipeline.extraction.fillers import conjuncts
from framekb.pipeline.extraction.mending import dateline, mended
from framekb.pipeline.extraction.naming.line import Spot
from framekb.pipeline.extraction.periods import find_periods
from framekb.pipeline.extraction.quotations import find_quotations, quoted_words
from framekb.pipeline.extraction.reference.resolver import resolve
from framekb.pipeline.extraction.referents import marked_lines, referents_in


class Discourse:
    def __init__(self, article: Article, corrections: Sequence[Correction] = ()) -> None:
        self.article = article
        self.trees = [mended(sentence, n) for n, sentence in enumerate(article.sentences)]
        self.corrected = {
            (own.sentence, word): own
            for own in corrections
            for span in own.target
            for word in self.trees[own.sentence].within(span)
        }
        """By sentence and word, what editors have settled about the target that it is part of."""
        self.quotations = find_quotations(article)
        self.quoted = quoted_words(self.quotations, self.trees)
        """By sentence, the words inside quotation marks."""
        pairs = zip(self.trees, self.quoted, strict=True)
        self.periods = [find_periods(tree, article.date, quoted) for tree, quoted in pairs]
        self.read({})

    def read(self, expected: Mapping[int, Sequence[Spot]]) -> None:
        """Find and resolve the names anew, with those that are `expected` in each sentence."""
        self.lines = marked_lines(self.trees, expected)
        self.referents, self.mentions = referents_in(self.lines)
        self._posts: dict[str, int] = {}
        self.named: list[dict[int, Mention]] = [{} for _ in self.trees]
        """By sentence and word, the name or demonym that the word is part of."""
        for mention in self.mentions:
            words = self.trees[mention.sentence].within(mention.span)
            self.named[mention.sentence] |= dict.fromkeys(words, mention)
        told = [
            {word: named[word] for word in named if word not in skipped} if skipped else named
            for named, skipped in zip(self.named, map(dateline, self.trees, count()), strict=True)
        ]
        self._denoted = list(resolve(self.article, self.trees, told, self.quoted, self.referents))
        self.mentions += [
            mention
            for words in self._denoted
            for mentions in words.values()
            for mention in mentions
            if mention.kind in ("pronoun", "description", "dropped")
        ]
        self.types: list[set[EndType]] = [{"DATE"} if own else set() for own in self.periods]
        """By sentence, the types of all that it mentions, but for posts."""
        for mention in self.mentions:
            self.types[mention.sentence].add(self.referents[mention.referent].type)

    def denoted(self, sentence: int, word: int) -> tuple[Mention, ...]:
        """What the phrase that `word` heads stands for, without its conjuncts.

        That is a name; a noun with a name beside it; a pronoun, a relative pronoun or "the
        company", resolved; or, for a verb, its dropped subject. "Both" stands for two.
        """
        return self._denoted[sentence].get(word, ())

    def has_referents(self, sentence: int) -> bool:
        return bool(self.named[sentence] or self._denoted[sentence])

    def heading(self, sentence: int, span: Span) -> tuple[Mention, ...]:
        """What `span` stands for, with each of its conjuncts. A clause stands for nobody."""
        tree, named = self.trees[sentence], self.named[sentence]
        words = tree.within(span)
        if not words or not self.has_referents(sentence):
            return ()
        if (name := named.get(words[0])) and name is named.get(words[-1]):
            return (name,)
        found = (m for head in conjuncts(tree, words) for m in self.denoted(sentence, head))
        return tuple({m.referent: m for m in found if m.kind != "dropped"}.values())

    def add_post(self, sentence: int, span: Span, name: str) -> Mention:
        """Make a post a referent."""
        number = self._posts.setdefault(key := fold(name), len(self.referents))
        if number == len(self.referents):
            self.referents.append(Referent(name, "POST", key))
        self.mentions.append(mention := Mention(sentence, span, number, "phrase"))
        return mention
