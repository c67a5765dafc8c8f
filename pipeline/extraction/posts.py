"""The title of a post, from the noun that heads it."""

from framekb.ontology.declension import is_acronym
from framekb.ontology.extraction import Mention
from framekb.ontology.relations import relation_words
from framekb.pipeline.extraction.arguments import slots, syntax
from framekb.pipeline.extraction.discourse import Discourse
from framekb.pipeline.tree import Tree


def post_of(discourse: Discourse, sentence: int, noun: int) -> Mention:
    """The post that `noun` names: of "Acme's new head of sales", head of sales."""
    tree, named = discourse.trees[sentence], discourse.named[sentence]
    known = relation_words(tree.lang)

    def belongs(word: int) -> bool:
        is_entity = word in named or discourse.denoted(sentence, word)
        is_number = tree.words[word].upos == "NUM" or tree.forms[word][:1].isdigit()
        return not (tree.among(word, known.asides) or is_entity or is_number)

    own = {noun}
    if not known.trailing.isdisjoint(tree.forms[noun + 1 : noun + 2]):
        own.add(noun + 1)
    if (
        tree.forms[noun + 1 : noun + 2] == ["-"]
        and tree.words[noun + 1].span[0] == tree.words[noun].span[1]
    ):
        own |= {noun + 1, min(noun + 2, len(tree.words) - 1)}  # "director-general"
    for child in tree.children(noun, "amod", "compound", "nmod", "flat", "part"):
        if tree.words[child].relation != "nmod" or "of" in slots(tree, child):
            parts = [child, *tree.children(child, "amod", "compound", "case", "part")]
            parts += [w for w in tree.children(child, "punct") if tree.forms[w] == "-"]
            if belongs(child) and tree.words[child].upos != "PUNCT":
                own |= {part for part in parts if belongs(part)}
    first = last = noun
    # Wherever the tree puts it, "deputy" belongs to the title that follows.
    before = (w for w in range(max(noun - 3, 0), noun) if tree.words[w].upos != "ADP")
    own |= {word for word in before if tree.forms[word] in known.lesser}
    while first - 1 in own:
        first -= 1
    while last + 1 in own:
        last += 1
    while last > noun and tree.words[last].upos in ("ADP", "PUNCT"):
        last -= 1
    while first < noun and tree.words[first].upos in ("ADP", "PUNCT"):
        first += 1
    return discourse.add_post(sentence, tree.span(first, last), _title(tree, first, noun, last))


def _title(tree: Tree, first: int, noun: int, last: int) -> str:
    """The words in lower case, with the noun and its adjectives in their dictionary form."""
    is_inflected = tree.feature(noun, "Case") not in ("", "Nom") or syntax(tree.lang).head_last
    agreeing = {noun, *tree.children(noun, "amod")} if is_inflected else set()
    agreeing |= {noun} if tree.is_plural(noun) else set()
    title = ""
    for word in range(first, last + 1):
        text = tree.texts[word]
        if word in agreeing:
            text = tree.words[word].lemma
            text = next(
                (text.removesuffix(c) for c in syntax(tree.lang).copulas if text.endswith(c)), text
            )
        spaced = word > first and tree.words[word].span[0] > tree.words[word - 1].span[1]
        title += " " * spaced + (text if is_acronym(text) else text.lower())
    return title
