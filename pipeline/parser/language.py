"""Telling which language a text is in."""

import re
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from framekb.ontology.languages import LANGUAGES
from framekb.pipeline.parser.lexicon import LEXICON_LANGUAGE

_SAMPLE = 2000
"""Characters enough to be sure."""
_FIGURES = re.compile(r"\d[\d.,]*\s*")
"""They are of no language, and in a table of results they outweigh the words."""

# Priors in nats. They decide a headline, and a paragraph outweighs them. English has the most
# to lose, since it alone has a lexicon.
_FAVOUR = dict.fromkeys(LANGUAGES, 18.0) | {LEXICON_LANGUAGE: 23.0}


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def identify(text: str) -> str:
    """The ISO 639 code of the likeliest language; English if the text has no letters."""
    sample = _FIGURES.sub("", text.strip()[:_SAMPLE])
    if not any(map(str.isalpha, sample)):
        return LEXICON_LANGUAGE
    scores: dict[str, float] = dict(_identifier().rank(sample))
    # Where nothing in the text is known, all scores are so low that adding to them is lost.
    best = max(scores.values())
    return max(scores, key=lambda lang: scores[lang] - best + _FAVOUR.get(lang, 0))
