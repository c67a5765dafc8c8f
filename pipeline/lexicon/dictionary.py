"""New units through a bilingual dictionary, after Hahm et al. (2018).

A word takes the frames of the English units that are spelled most like its translation.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from framekb.ontology.errors import Notice, Report
from framekb.ontology.inventory import Inventory, LexicalUnit
from framekb.pipeline.formats.tables import Row
from framekb.pipeline.lexicon.lemmas import unit_words
from framekb.pipeline.lexicon.units import Unit
from framekb.pipeline.parser.lexicon import FRAMENET_POS, LEXICON_LANGUAGE

COLUMNS = ("word", "english", "pos")
SIMILARITY = 0.95

_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_POS = (
    {pos: pos for pos in FRAMENET_POS.values()}
    | {upos.lower(): pos for upos, pos in FRAMENET_POS.items()}
    | {"adjective": "a", "adverb": "adv", "preposition": "prep", "numeral": "num", "": ""}
)


def translated(
    rows: Iterable[Row], lang: str, inventory: Inventory, similarity: float, report: Report
) -> Iterator[Unit]:
    english: dict[str, dict[str, list[tuple[str, LexicalUnit]]]] = defaultdict(dict)
    for frame in inventory.frames.values():
        for unit in frame.units.values():
            for pos in (unit.pos, ""):
                english[pos].setdefault(_bare(unit.lemma), []).append((frame.name, unit))
    spellings = {pos: list(units) for pos, units in english.items()}
    names = _POS | unit_words(lang).pos_names
    for row in rows:
        tag = row["pos"].lower().rstrip(".")
        if problem := _problem(row, tag in names):
            report(Notice(row.where, problem, skipped=True))
            continue
        pos = names[tag]
        matches = process.extract(
            _representative(row["english"], english[pos]),
            spellings.get(pos, []),
            scorer=Levenshtein.normalized_similarity,
            score_cutoff=similarity,
            limit=None,
        )
        for spelling, score, _ in matches:
            for name, unit in english[pos][spelling] if score == matches[0][1] else ():
                key = lang, row["word"], unit.pos, name
                yield Unit(*key, origin="dictionary", via=unit.name, score=round(score, 3))


def _problem(row: Row, is_known_pos: bool) -> str:
    if not row["word"] or not row["english"]:
        return "the row needs a word and its English translation"
    if "\ufffd" in row["word"]:
        return f"{row['word']!r} is not UTF-8 text; save the file as UTF-8"
    return "" if is_known_pos else f"{row['pos']!r} is no part of speech; use n, v, a or adv"


def _bare(text: str) -> str:
    return " ".join(_ASIDE.sub(" ", text).lower().split())


def _representative(translations: str, known: Iterable[str]) -> str:
    """The first translation, less the "to" of "to hire" but not the "a" of "a lot"."""
    first = re.split("[,;/]", _bare(translations))[0].strip()
    opening, _, rest = first.partition(" ")
    is_cited = rest and opening in unit_words(LEXICON_LANGUAGE).citation_words
    return rest if is_cited and first not in known else first
