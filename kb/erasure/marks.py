"""Gathering what must be hashed of a person, so that they are known again, and others are not."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import cast

from msgspec import Struct, msgpack

from framekb.kb.erasure import spelling
from framekb.kb.erasure.recognition import is_variant
from framekb.kb.erasure.spelling import WORD, dictionary_forms
from framekb.kb.erasure.tombstones import Kind, Mark, Tombstone, Tombstones, tombstone_of
from framekb.kb.identity.records import Identity, is_date, is_short
from framekb.kb.store import Store
from framekb.ontology.extraction import Referent
from framekb.ontology.languages import LANGUAGES
from framekb.ontology.names import Gender, fold, name_words

IsCommon = Callable[[str, str], bool]
"""Whether a word of a language is more than a name: "rice", "brown"."""


class Bearer(Struct, frozen=True):
    """An identity, with its entity and the id and language of each article that it is in."""

    key: int
    entity: str
    identity: Identity
    articles: list[tuple[str, str]]

    @property
    def lang(self) -> str:
        return self.articles[0][1] if self.articles else "en"

    @property
    def referent(self) -> Referent:
        gender = cast("Gender", dict(self.identity.traits).get("gender", ""))
        return Referent(self.identity.name, self.identity.type, _key(self), gender=gender)


class Marks(Struct, frozen=True):
    marks: frozenset[Mark]
    names: list[str]
    others: list[Bearer]
    """Those of other entities that bear the surname."""


def gather(store: Store, entity: str, salted: Tombstones, is_common: IsCommon) -> Marks:
    own = list(_bearers(store, "entity = ?1 OR formerly = ?1", entity))
    own = [bearer for bearer in own if bearer.articles] or own
    names = {(n, b.lang) for b in own for n in (b.identity.name, *b.identity.aliases)}
    # An editor may have given another name.
    [called] = store.db.execute("SELECT name FROM entities WHERE id = ?", [entity]).fetchone()
    if called not in dict(names):
        names.add((called, own[0].lang if own else "en"))
    marks = {mark for name, lang in names for mark in _of_name(name, lang, names)}
    marks |= {mark for bearer in own for mark in _of_own(store, bearer, salted)}
    genders = {bearer.referent.gender for bearer in own} - {""}
    marks |= {("gender", gender) for gender in genders if len(genders) == 1}

    stone, keys = tombstone_of(marks, salted), {mark[-1] for mark in marks if mark[0] == "key"}
    others = [
        bearer
        for bearer in _bearing_surname(store, stone, entity)
        # A name that was misread in one case is no other person's.
        if keys.intersection(bearer.identity.keys)
        or not (bearer.identity.type == "PER" and is_variant(stone, bearer.referent, bearer.lang))
    ]
    people = [bearer for bearer in others if bearer.identity.type == "PER"]
    named = {bearer.entity for bearer in people if not bearer.identity.bare_in}
    for bearer in people:
        if bearer.entity in named:
            marks.update(_of_other(bearer, keys, salted))
    marks.update(_sole(own, others, is_common))
    return Marks(frozenset(marks), sorted({name for name, _ in names}), others)


def _bearers(store: Store, condition: str, value: object) -> Iterator[Bearer]:
    query = f"SELECT key, entity, identity FROM identities WHERE {condition}"
    places = "SELECT id, lang FROM referents JOIN articles ON article = key WHERE identity = ?"
    for key, entity, packed in store.db.execute(query, [value]).fetchall():
        articles = store.db.execute(places, [key]).fetchall()
        yield Bearer(key, entity, msgpack.decode(packed, type=Identity), articles)


def _bearing_surname(store: Store, stone: Tombstone, entity: str) -> Iterator[Bearer]:
    query = "SELECT key, name FROM identities WHERE uses AND entity != ?"
    for key, name in store.db.execute(query, [entity]).fetchall():
        if spelling.named_in(stone.among, ((name, lang) for lang in LANGUAGES)):
            for bearer in _bearers(store, "key = ?", key):
                if spelling.named_in(stone.among, [(name, bearer.lang)]):
                    yield bearer


def _parts(name: str, lang: str) -> tuple[list[str], list[str], list[str]]:
    """The given names, the words of the surname, and the small words."""
    known = name_words(lang)
    small = known.name_particles | known.generations
    parts = [part for part in name.split() if WORD.search(part)]
    particles = [part for part in parts if part.lower().strip(".,") in small]
    *given, family = [part for part in parts if part not in particles] or parts or [""]
    titles = known.styles
    given = [word for word in WORD.findall(" ".join(given)) if word.lower() not in titles]
    surname = WORD.findall(family)
    return given, [*surname, "".join(surname)], WORD.findall(" ".join(particles))


def _of_name(name: str, lang: str, names: set[tuple[str, str]]) -> Iterator[Mark]:
    given, family, particles = _parts(name, lang)
    yield from (("initial", fold(word)[:1]) for word in given[:1])
    if len(given) > 1:
        yield ("middle",)
    if not is_short(fold(name), lang):
        yield from _words("whole", ["".join(WORD.findall(name))])
        if not given and not name_words(lang).capitals:
            return
    # One word beside a full name may as well be a first name or a nickname.
    is_one_of_several = not given and any(_parts(*other)[0] for other in names)
    yield from _words("given" if is_one_of_several and not _ends(name, names) else "family", family)
    yield from _words("given", given)
    yield from _words("particle", particles)


def _ends(word: str, names: set[tuple[str, str]]) -> bool:
    return any(" " in name and word in _parts(name, lang)[1] for name, lang in names)


def _words(kind: Kind, words: Iterable[str]) -> Iterator[Mark]:
    return ((kind, form) for word in words if len(word) > 1 for form in dictionary_forms(word))


def _of_own(store: Store, bearer: Bearer, salted: Tombstones) -> Iterator[Mark]:
    identity = bearer.identity
    if not identity.bare_in:
        yield from (("key", key) for key in (*identity.keys, *identity.claims))
    yield from (("link", link) for link in identity.links)
    yield from (("tie", tie) for tie in identity.ties)
    for name, value in identity.traits:
        if is_date(name):
            yield from (("dated", name), ("year", name, value[:4]))
    for article, _ in bearer.articles:
        yield "article", salted.pseudonym(article)
        yield "referent", salted.pseudonym(article), _key(bearer)
    query = (
        "SELECT DISTINCT json_extract(value, '$[1]') FROM referents, json_each(company)"
        " WHERE identity = ?"
    )
    yield from (("company", other) for (other,) in store.db.execute(query, [bearer.key]))


def _key(bearer: Bearer) -> str:
    """A linked surname's identity has no key."""
    return next(iter(bearer.identity.keys), fold(bearer.identity.name))


def _of_other(bearer: Bearer, keys: set[str], salted: Tombstones) -> Iterator[Mark]:
    identity = bearer.identity
    for article, _ in bearer.articles:
        yield "other referent", salted.pseudonym(article), _key(bearer)
    yield from (("other link", link) for link in identity.links)
    if keys.intersection(identity.keys):
        yield from (("other tie", tie) for tie in identity.ties)
        yield from (("other year", n, day[:4]) for n, day in identity.traits if is_date(n))
    elif not identity.bare_in:
        yield from (("other key", key) for key in identity.keys)


def _sole(own: list[Bearer], others: list[Bearer], is_common: IsCommon) -> Iterator[Mark]:
    """The surname in each language's usual spelling, if the word alone can only mean them."""
    uses: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for bearer in [b for b in own if " " in b.identity.name] or own:
        uses[bearer.lang][bearer.identity.name] += len(bearer.articles)
    articles = sum(len(bearer.articles) for bearer in own)
    for lang, counted in uses.items():
        for word in _parts(counted.most_common(1)[0][0], lang)[1]:
            forms = dictionary_forms(word)
            rivals = [
                other
                for other in others
                if not other.identity.bare_in
                and any(forms & dictionary_forms(w) for w in WORD.findall(other.identity.name))
            ]
            is_shared = any(other.identity.type == "PER" for other in rivals) or (
                sum(len(other.articles) for other in rivals) > articles
            )
            if not (
                is_shared or is_common(word, lang) or word.lower() in name_words(lang).calendar
            ):
                yield from _words("sole", [word])
