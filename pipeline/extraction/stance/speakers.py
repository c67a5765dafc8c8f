"""Who a voice belongs to, and whether they speak of their own affairs."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from msgspec import Struct

from framekb.ontology.annotation import ROOT, Span
from framekb.ontology.relations import relation_words
from framekb.pipeline.extraction.arguments import arguments
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.stance.cues import cue
from framekb.pipeline.extraction.stance.scope import Voice
from framekb.pipeline.tree import Tree

_OF_A_NOUN = ("flat", "compound", "nmod", "nmod:poss", "appos", "amod", "det", "case", "nummod")


class Speaker(Struct, frozen=True):
    sentence: int
    span: Span | None = None
    referent: int | None = None
    represents: frozenset[int] = frozenset()
    """The organisations that the article makes them an officer or a spokesperson of."""

    def is_among(self, parties: Collection[int]) -> bool:
        return self.referent in parties or not self.represents.isdisjoint(parties)


class Speakers:
    """One article's speakers. Each voice, and each person's posts, are worked out once."""

    def __init__(self, discourse: Discourse) -> None:
        self._discourse = discourse
        self._found: dict[Voice, Speaker] = {}
        self._since: dict[int, dict[int, int]] = {}
        self._names: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for sentence, named in enumerate(discourse.named):
            for word, mention in named.items():
                self._names[mention.referent].append((sentence, word))

    def of(self, voice: Voice) -> Speaker:
        if voice not in self._found:
            self._found[voice] = self._find(voice)
        return self._found[voice]

    def _find(self, voice: Voice) -> Speaker:
        discourse, sentence, word = self._discourse, voice.sentence, voice.source
        tree = discourse.trees[sentence]
        if voice.verb is not None:
            found = arguments(tree, voice.verb)
            sayers = found.get("subject") or found.get("by") or found.get("of")
            word = sayers[0] if sayers else None
        if word is None:
            return Speaker(sentence)
        referent = next((mention.referent for mention in discourse.denoted(sentence, word)), None)
        represents = set(_represented(discourse, sentence, word))
        if referent is not None and discourse.referents[referent].type == "PER":
            bodies = self._bodies(referent).items()
            represents.update(body for body, since in bodies if since <= sentence)
        if word == voice.verb:  # The subject is dropped.
            return Speaker(sentence, None, referent, frozenset(represents))
        words = [w for w in _phrase(tree, word) if tree.words[w].relation != "case" or w > word]
        words = [w for w in words if w == word or tree.words[w].relation != "fixed"] or [word]
        return Speaker(sentence, tree.span(min(words), max(words)), referent, frozenset(represents))

    def _bodies(self, person: int) -> dict[int, int]:
        """The organisations that a person represents, each with the first sentence to say so."""
        if person not in self._since:
            self._since[person] = {
                body: sentence
                for sentence, word in reversed(self._names[person])
                for body in _represented(self._discourse, sentence, word)
            }
        return self._since[person]


def _phrase(tree: Tree, noun: int) -> list[int]:
    """A noun with its determiners, titles and names, but without its clauses."""
    words = [noun]
    for word in words:
        words += tree.children(word, *_OF_A_NOUN)
    return words


def _represented(discourse: Discourse, sentence: int, word: int) -> Iterator[int]:
    tree = discourse.trees[sentence]
    head = tree.words[word].head
    is_beside = tree.words[word].relation in ("appos", "flat", "nmod", "compound")
    if is_beside and head != ROOT and _is_officer(tree, head) and not tree.children(word, "case"):
        word = head
    words = _phrase(tree, word)
    officers, former = [w for w in words if _is_officer(tree, w)], relation_words(tree.lang).former
    if not officers or any(tree.among(w, former) for w in words):
        return
    # In "the chief of a rival of Acme", Acme hangs on another noun, which it does not name.
    for officer in officers:
        for owner in tree.children(officer, *_OF_A_NOUN):
            for mention in discourse.denoted(sentence, owner):
                if discourse.referents[mention.referent].type == "ORG":
                    yield mention.referent


def _is_officer(tree: Tree, word: int) -> bool:
    return "officer" in cue(tree.lang, tree.forms[word], tree.lemmas[word]).roles
