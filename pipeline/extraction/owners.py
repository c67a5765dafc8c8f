"""Whose seat, founder or wife a noun is, where its sentence leaves that unsaid."""

from framekb.ontology.extraction import Mention
from framekb.ontology.relations import relation_words
from framekb.pipeline.extraction.arguments import Arguments, slots, syntax
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.extraction.reference.words import PEOPLE, sort_of
from framekb.pipeline.tree import SUBJECTS, Tree

_CONFIDENCE = 0.85
_OPENING = 5
"""How many sentences into an article a relative is still surely its first person's."""


def may_lack_owners(tree: Tree, sentence: int) -> bool:
    """Whether any word of the sentence may."""
    is_opening = 0 < sentence <= _OPENING and syntax(tree.lang).drops_subjects
    return is_opening or tree.has_any(relation_words(tree.lang).ownerless)


def may_lack_owner(tree: Tree, sentence: int, noun: int) -> bool:
    is_opening = noun <= 2 and 0 < sentence <= _OPENING and tree.words[noun].relation in SUBJECTS
    is_relative = (
        is_opening and syntax(tree.lang).drops_subjects and sort_of(tree, noun) == "relative"
    )
    return is_relative or tree.among(noun, relation_words(tree.lang).ownerless)


def unsaid_owner(
    discourse: Discourse, sentence: int, noun: int, found: Arguments
) -> Mention | None:
    """The one firm or person just spoken of, for "The founder is Ada" and "La moglie, Ada, è"."""
    tree = discourse.trees[sentence]
    if not may_lack_owner(tree, sentence, noun):
        return None
    is_subject = tree.words[noun].relation in SUBJECTS
    own = discourse.denoted(sentence, noun)
    others = (w for slot in ("of", "for") for w in found.get(slot, ()))
    if any(not own or slots(tree, w) or discourse.denoted(sentence, w) != own for w in others):
        return None
    if tree.among(noun, relation_words(tree.lang).ownerless):
        is_told = not own and (is_subject or len(found.get("self", ())) > 1)
        owners = (
            _spoken_of(discourse, range(max(sentence - 1, 0), sentence + 1), "ORG")
            if is_told
            else set()
        )
    else:
        owners = _only_people(discourse, sentence - 1)
    span = tree.words[noun].span
    return (
        Mention(sentence, span, owners.pop(), "dropped", _CONFIDENCE) if len(owners) == 1 else None
    )


def _spoken_of(discourse: Discourse, sentences: range, type_: str) -> set[int]:
    return {
        mention.referent
        for sentence in sentences
        for word in range(len(discourse.trees[sentence].words))
        for mention in discourse.denoted(sentence, word)
        if discourse.referents[mention.referent].type == type_
    }


def _only_people(discourse: Discourse, sentence: int) -> set[int]:
    """The people so far, unless one in `sentence` has no name."""
    tree = discourse.trees[sentence]
    nouns = (word for word in range(len(tree.words)) if sort_of(tree, word) in PEOPLE)
    if not all(discourse.denoted(sentence, noun) for noun in nouns):
        return set()
    return _spoken_of(discourse, range(sentence + 1), "PER")
