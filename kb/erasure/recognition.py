"""Which referents and words of an article are the erased person's, and which a namesake's."""

from collections.abc import Iterator

from framekb.kb.erasure import spelling
from framekb.kb.erasure.spelling import MASK, WORD, Hit, overlaps
from framekb.kb.erasure.tombstones import Tombstone
from framekb.kb.identity.bare import SURNAME
from framekb.kb.identity.records import is_short
from framekb.kb.identity.register import company_of, most_named
from framekb.kb.sightings import Sighting, sightings
from framekb.ontology.annotation import Article, Span
from framekb.ontology.extraction import Extraction, Mention, Referent
from framekb.ontology.names import fold, name_words

_GENDERS = {"masculine": "feminine", "feminine": "masculine", "": ""}


def is_variant(stone: Tombstone, referent: Referent, lang: str) -> bool:
    """Whether a name is the full one, but for its case, its order or a title."""
    words, styles = WORD.findall(referent.name), name_words(lang).styles
    return (
        spelling.spells(stone, referent.name, lang)
        and all(w.lower() in styles or spelling.roles_in_name(stone, w, lang) for w in words)
        and not _is_other_gender(stone, referent)
    )


def _is_other_gender(stone: Tombstone, referent: Referent) -> bool:
    return stone.has("gender", _GENDERS[referent.gender])


def _bears_name(stone: Tombstone, referent: Referent, lang: str) -> bool:
    if stone.has("other key", referent.key):
        return False
    if stone.has("key", referent.key) or is_variant(stone, referent, lang):
        return True
    # A middle name that no earlier article gave.
    first, *middle = referent.name.split() or [""]
    return (
        len(middle) > 1
        and not (stone.has("middle") or _is_other_gender(stone, referent))
        and spelling.spells(stone, f"{first} {middle[-1]}", lang)
    )


class Recognition:
    """`gone` are the numbers of the referents that go, and `spans` the words, in the text."""

    def __init__(self, stone: Tombstone, article: Article, extraction: Extraction) -> None:
        self._stone, self._article, self._lang = stone, article, article.lang
        self._id = stone.among.pseudonym(article.id)
        self._seen = sightings(article, extraction)
        self._hits = spelling.hits(stone, article.text, article.lang)
        people = {n: own for n, own in enumerate(self._seen) if own.referent.type == "PER"}
        full = {n: own for n, own in people.items() if not is_short(own.referent.key, self._lang)}
        self.gone = {n for n, own in people.items() if self._is_known(own, n in full)}
        self.gone |= {n for n, own in people.items() if self._is_respelling(own)}
        self._others = [own.referent for n, own in full.items() if n not in self.gone]
        self._has_namesake = any(self._spells(other.name) for other in self._others)
        self._is_about = (
            bool(self.gone)
            or stone.has("article", self._id)
            or (not self._has_namesake and self._spells(f"{article.title} // {article.text}"))
        )
        for number, own in enumerate(self._seen):
            if number not in full and self._goes(own):
                self.gone.add(number)
            if MASK in own.referent.name:  # a new parse took a gap for a name
                self.gone.add(number)
        self._is_about = self._is_about or bool(self.gone)
        self.spans = [self._span(m) for m in extraction.mentions if m.referent in self.gone]
        self._is_word_shared = False
        self.spans += self._loose(extraction)

    def _spells(self, text: str) -> bool:
        return spelling.spells(self._stone, text, self._lang)

    def _is_known(self, own: Sighting, is_full: bool) -> bool:
        stone, key = self._stone, own.referent.key
        if stone.has("referent", self._id, key):
            return True
        if not is_full or stone.has("other referent", self._id, key):
            return False
        return _bears_name(stone, own.referent, self._lang) and not self._is_namesake(own)

    def _is_respelling(self, own: Sighting) -> bool:
        """Whether the name follows it in brackets: "Kaveno (Kavanaugh)"."""
        stone, text = self._stone, self._article.text
        if not name_words(self._lang).transliterates:
            return False
        if stone.has("other referent", self._id, own.referent.key):
            return False
        ends = [self._span(mention)[1] for mention in own.mentions if mention.kind == "name"]
        return any(
            (hit.is_full or hit.is_sole) and text[end : hit.span[0]].strip() == "("
            for hit in self._hits
            for end in ends
            if 0 < hit.span[0] - end <= 2
        ) or any(
            hit.is_full or hit.is_sole
            for alias in own.referent.aliases
            for hit in spelling.hits(stone, alias, self._lang)
        )

    def _is_namesake(self, own: Sighting) -> bool:
        """Only what the article shows counts. Where it shows nothing, the name is the person's."""
        stone, years = self._stone, [(name, day[:4]) for name, day in own.dates.items()]
        if any(stone.has("year", *year) for year in years):
            return False
        if any(stone.has("dated", year[0]) or stone.has("other year", *year) for year in years):
            return True
        ties = [*(tie.key for tie in own.ties), *own.callings]
        theirs = sum(stone.has("other tie", tie) for tie in ties)
        return theirs > sum(stone.has("tie", tie) for tie in ties)

    def _goes(self, own: Sighting) -> bool:
        """For a bare name, and for what is no person."""
        stone, referent = self._stone, own.referent
        if stone.has("other referent", self._id, referent.key):
            return False
        found = spelling.hits(stone, referent.name, self._lang)
        if not found:
            return False
        words, is_sole = WORD.findall(referent.name), any(hit.is_sole for hit in found)
        is_all_theirs = all(
            stone.has("initial", fold(word)) or spelling.roles_in_name(stone, word, self._lang)
            for word in words
        )
        if referent.type != "PER":
            is_named_after = any(hit.is_full for hit in found) and not self._has_namesake
            return is_named_after or (
                self._is_about and not own.ties and (is_all_theirs or is_sole)
            )
        if not is_all_theirs or _is_other_gender(stone, referent):
            return False
        if self._is_about:
            return True
        if not any(hit.is_family for hit in found) or self._is_another_named(words):
            return False
        company = company_of(own, most_named(self._seen))
        support = sum(weight for key, weight in company.items() if stone.has("company", key))
        return is_sole or support >= SURNAME

    def _is_another_named(self, words: list[str]) -> bool:
        return any(set(words) & set(WORD.findall(other.name)) for other in self._others)

    def _span(self, mention: Mention) -> Span:
        start = self._article.sentences[mention.sentence].start
        return start + mention.span[0], start + mention.span[1]

    def _loose(self, extraction: Extraction) -> Iterator[Span]:
        """The name where the parser missed it, or gave it to somebody else."""
        names = [m for m in extraction.mentions if m.kind == "name" and m.referent not in self.gone]
        anyone = [self._span(m) for m in names]
        people = [self._span(m) for m in names if self._seen[m.referent].referent.type == "PER"]
        proper = [
            (own.start + word.span[0], own.start + word.span[1])
            for own in self._article.sentences
            for word in own.words
            if word.upos == "PROPN"
        ]
        for hit in self._hits:
            start, end = hit.span
            if hit.is_full:
                is_inside = any(a <= start and end <= b for a, b in people)
                # "Moreno, Ada Lind and…" is two others' names.
                is_spared = overlaps(hit.span, people) and not is_inside
                goes = not (is_spared or (self._has_namesake and (is_inside or not self.gone)))
            else:
                is_name = overlaps(hit.span, proper) or self._is_capitalised(hit)
                goes = is_name and self._is_theirs(hit) and not overlaps(hit.span, anyone)
            if goes:
                yield hit.span
            elif hit.is_family and not overlaps(hit.span, self.spans):
                self._is_word_shared = True

    def _is_capitalised(self, hit: Hit) -> bool:
        """At the start of a sentence, a capital shows nothing of a common word."""
        opens = any(own.start == hit.span[0] for own in self._article.sentences)
        return hit.is_sole or (self._article.text[hit.span[0]].isupper() and not opens)

    def _is_theirs(self, hit: Hit) -> bool:
        return self._is_about or (hit.is_sole and not self._has_surname_of_other())

    def _has_surname_of_other(self) -> bool:
        found = (spelling.hits(self._stone, other.name, self._lang) for other in self._others)
        return any(hit.is_family for own in found for hit in own)

    def is_in(self, text: str, lang: str = "") -> bool:
        """Whether something beside the text, such as its title or its id, names the person."""
        for hit in spelling.hits(self._stone, text, lang or self._lang):
            if hit.is_full:
                if self._is_about or not self._has_namesake:
                    return True
            elif hit.is_family and (self._is_about or (hit.is_sole and not self._is_word_shared)):
                return True
        return False
