"""The English that facts are said in: dates, articles and the forms of verbs."""

from msgspec import Struct

from framekb.kb.facts.records import Named
from framekb.ontology.languages import knowledge
from framekb.ontology.names import fold
from framekb.ontology.relations import relation_words


class Wording(Struct, frozen=True):
    months: tuple[str, ...] = ()
    definite_openings: tuple[str, ...] = ()
    definite_heads: frozenset[str] = frozenset()
    definite_before_of: frozenset[str] = frozenset()
    """A name takes "the" if it opens so, has such a head, or has such a word before "of"."""
    speaking_posts: frozenset[str] = frozenset()
    """Those that are held *for* a body."""
    infinitives: dict[str, str] = {}
    """Of the verbs in the relations' sentences."""
    stances: dict[str, str] = {}
    """How a claim opens. `{by}` and `{according}` are where its speaker goes."""
    descriptions: dict[str, str] = {}
    """By relation, what tells an entity from its namesakes, the most telling first. Nothing harmful
    describes anyone. `{was}` and `{formerly}` are where a fact that has ended is marked so."""
    topics: dict[str, tuple[str, ...]] = {}
    """The relations under each heading of a profile. With `^` the entity is their object, and with
    `@` it is where a post is held."""


def wording() -> Wording:
    return knowledge("en", "wording", Wording)


def natural_date(day: str) -> str:
    """An ISO year, month or day as "1970", "March 1970" or "2 March 1970"."""
    year, *rest = day.split("-")
    month = [wording().months[int(number) - 1] for number in rest[:1]]
    return " ".join([*(number.lstrip("0") for number in rest[1:]), *month, year.lstrip("0")])


def on_date(day: str) -> str:
    return f"{'on' if day.count('-') == 2 else 'in'} {natural_date(day)}"


def takes_the(named: Named) -> bool:
    known, name = wording(), fold(named.name)
    if named.type not in ("ORG", "LOC", "PRIZE") or name.startswith("the "):
        return False
    head, of, _ = name.replace(" for ", " of ").replace(" in ", " of ").partition(" of ")
    last = head.rpartition(" ")[2]
    return (
        name.startswith(known.definite_openings)
        or last in known.definite_heads
        or (bool(of) and last in known.definite_before_of)
    )


def around_post(post: Named, at: Named) -> tuple[str, str]:
    """The article and the preposition: "a professor at", but "president of"."""
    noun = fold(post.name).rpartition(" ")[2]
    article = "an " if fold(post.name).startswith(tuple("aeio")) else "a "
    if noun in wording().speaking_posts:
        return article, "for"
    lists = relation_words("en").words
    is_one_of_many = noun in lists["employee"] and noun not in lists["leader"]
    if is_one_of_many and at.type == "ORG" and not post.name.lower().startswith("chief"):
        return article, "at"
    return "", "of"
