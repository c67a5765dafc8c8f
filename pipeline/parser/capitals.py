"""Headlines in capitals, put in the letter case that the model was trained on."""

import re
from collections import Counter
from collections.abc import Iterable

from msgspec.structs import replace

from framekb.ontology.annotation import Article, Sentence
from framekb.pipeline.parser.lexicon import look_up

_WORD = re.compile(r"[^\W\d_]+")
_LONGEST_ACRONYM = 4


def as_read(article: Article) -> Iterable[Sentence]:
    """The article's sentences. One in capitals takes each word's case from the others, or else
    from the dictionary, and keeps its offsets."""
    shouted = [_is_shouted(sentence.text) for sentence in article.sentences]
    if not any(shouted):
        return article.sentences
    pairs = list(zip(article.sentences, shouted, strict=True))
    usual = _usual_forms(sentence.text for sentence, is_shouted in pairs if not is_shouted)
    return [_recased(own, usual) if is_shouted else own for own, is_shouted in pairs]


def _is_shouted(text: str) -> bool:
    return text.isupper() and sum(word.isupper() for word in _WORD.findall(text)) > 2


def _usual_forms(texts: Iterable[str]) -> dict[str, str]:
    uses: Counter[str] = Counter()
    for text in texts:
        for number, word in enumerate(_WORD.findall(text)):
            # Any word has a capital at the start of a sentence.
            uses[word] += 100 if number else 1
    return {word.upper(): word for word, _ in reversed(uses.most_common())}


def _recased(sentence: Sentence, usual: dict[str, str]) -> Sentence:
    first = _WORD.search(sentence.text)

    def recase(found: re.Match[str]) -> str:
        if len(found[0]) == 1 and sentence.text.startswith(".", found.end()):
            return found[0]
        word = usual.get(found[0]) or _by_dictionary(found[0], sentence.lang)
        if first and found.start() == first.start():
            word = word[0].upper() + word[1:]
        return word if len(word) == len(found[0]) else found[0]

    return replace(sentence, text=_WORD.sub(recase, sentence.text))


def _by_dictionary(word: str, lang: str) -> str:
    lemma = look_up(word.lower(), lang)
    if lemma and lemma.islower():
        return word.lower()
    is_name = lemma and not lemma.isupper()
    return word.title() if is_name or len(word) > _LONGEST_ACRONYM else word
