"""Which identities are one entity: a pure function, whatever order they come in.

The surest evidence is taken first. Whatever could belong to several stays by itself.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations_with_replacement

from msgspec import Struct

from framekb.kb.identity.records import Identity, Traits, conflicts, family, is_date, tight
from framekb.ontology.name_keys import has_legal_form
from framekb.ontology.places import is_place

DOMINANT = 4
"""How many times as often as all its rivals a reading must occur for them to count as slips."""


class Member(Struct, frozen=True, gc=False):
    digest: str
    identity: Identity
    uses: int


class _Cluster:
    def __init__(self, member: Member) -> None:
        self.members = [member]
        self.traits: Traits = frozenset(member.identity.traits)
        self.ties = set(member.identity.ties)
        self.uses = member.uses
        self._into: _Cluster | None = None

    @property
    def root(self) -> "_Cluster":
        cluster = self
        while cluster._into:
            cluster = cluster._into
        return cluster

    @property
    def links(self) -> set[str]:
        return {link for member in self.members for link in member.identity.links}

    def fits(self, other: "_Cluster") -> bool:
        return not conflicts(self.traits, other.traits)

    def take(self, other: "_Cluster") -> None:
        other._into = self
        self.members += other.members
        self.traits |= other.traits
        self.ties |= other.ties
        self.uses += other.uses


Start = tuple[Identity, _Cluster]


def partition(members: Iterable[Member]) -> list[list[Member]]:
    """The groups among `members`, which must hold every identity of each of their blocks."""
    starts = [(m.identity, _Cluster(m)) for m in sorted(members, key=lambda m: m.digest)]
    for sharing in _by(starts, lambda identity: identity.links).values():
        _unite(_roots(sharing))
    named = _by(starts, lambda identity: [f"{identity.type} {tight(k)}" for k in identity.keys])
    for sharing in named.values():
        _unite(_roots(sharing))
    people = [start for start in starts if start[0].type == "PER"]
    for block, sharing in _by(people, lambda i: [family(k) for k in i.keys if " " in k]).items():
        _join_shorter_names(block, sharing)
    claimed = _by(starts, lambda i: [f"{i.type} {tight(key)}" for key in i.claims])
    for tag, claimants in claimed.items():
        _join_alias(named.get(tag, []), claimants)
    for tag, sharing in named.items():
        if not tag.startswith("ORG "):
            _join_mistyped(sharing, named.get(f"ORG {tag.partition(' ')[2]}", []))
    return [cluster.members for cluster in _roots(starts)]


def _by(starts: list[Start], tags: Callable[[Identity], Iterable[str]]) -> dict[str, list[Start]]:
    groups = defaultdict(list)
    for start in starts:
        for tag in set(tags(start[0])):
            groups[tag].append(start)
    return dict(sorted(groups.items()))


def _roots(starts: Iterable[Start]) -> list[_Cluster]:
    return list(dict.fromkeys(cluster.root for _, cluster in starts))


def _unite(clusters: list[_Cluster]) -> None:
    """Make one of those with one name or link, or as few as their traits allow."""
    pairs = combinations_with_replacement({cluster.traits for cluster in clusters}, 2)
    contested = {name for one, other in pairs for name in conflicts(one, other)}

    def stated(cluster: _Cluster) -> Traits:
        return frozenset(trait for trait in cluster.traits if trait[0] in contested)

    homes: list[_Cluster] = []
    undecided: dict[Traits, _Cluster] = {}
    # Those that say most about who they are go first, and lay out the homes for the rest.
    for cluster in sorted(clusters, key=lambda c: (-len(stated(c)), -len(str(sorted(stated(c)))))):
        fitting = [home for home in homes if home.fits(cluster)]
        if not fitting:
            homes.append(cluster)
            continue
        home = _told_by_ties(cluster, fitting)
        if not home and not any(map(is_date, contested)):
            home = _dominant(fitting, [home.uses for home in fitting])
        home = home or undecided.setdefault(stated(cluster), cluster)
        if home is not cluster:
            home.take(cluster)


def _told_by_ties(cluster: _Cluster, candidates: list[_Cluster]) -> _Cluster | None:
    if len(candidates) > 1:
        candidates = [candidate for candidate in candidates if candidate.ties & cluster.ties]
    return candidates[0] if len(candidates) == 1 else None


def _dominant(candidates: list[_Cluster], uses: list[int]) -> _Cluster | None:
    most = max(uses, default=0)
    return candidates[uses.index(most)] if uses and most >= DOMINANT * (sum(uses) - most) else None


def _join_shorter_names(block: str, sharing: list[Start]) -> None:
    """T. R. Askwold and Tilda Askwold join Tilda Rose Askwold, if nobody else fits."""
    forms = _by(sharing, lambda i: [k for k in i.keys if " " in k and family(k) == block])
    fuller: defaultdict[str, list[str]] = defaultdict(list)
    for form in sorted(forms, key=lambda form: (-form.count(" "), -len(form))):
        *given, _ = form.split()
        rivals = [full for full in fuller[given[0]] if _shortens(given, full.split()[:-1])]
        for cluster in _roots(forms[form]) if rivals else ():
            candidates = _roots(start for full in rivals for start in forms[full])
            if cluster.root not in candidates:
                fitting = [candidate for candidate in candidates if candidate.fits(cluster)]
                # A namesake of the same short name may be the one who is meant.
                if (home := _told_by_ties(cluster, fitting)) and len(_roots(forms[form])) == 1:
                    home.take(cluster)
        for opening in {given[0], given[0][0]}:
            fuller[opening].append(form)


def _shortens(given: Sequence[str], full: Sequence[str]) -> bool:
    return len(given) <= len(full) and all(
        word in (whole, whole[0]) for word, whole in zip(given, full, strict=False)
    )


def _join_alias(bearers: list[Start], claimants: list[Start]) -> None:
    """BTEA joins the one body that any article calls so."""
    clusters, candidates = _roots(bearers), _roots(claimants)
    if len(clusters) != 1 or clusters[0] in candidates:
        return
    # "Apple Inc" is a whole name, though another article calls Apple Corps "Apple".
    if any(has_legal_form(identity.name) for identity, _ in bearers):
        return
    uses = dict.fromkeys(candidates, 0)
    for _, start in claimants:
        uses[start.root] += start.members[0].uses
    home, short = _dominant(candidates, list(uses.values())), clusters[0]
    # A link that only the short name found is another body's, or the long name would have it too.
    if home and home.fits(short) and short.links <= home.links:
        home.take(short)


def _join_mistyped(others: list[Start], organisations: list[Start]) -> None:
    """Take a place or a person that is only an organisation's name misread back into it."""
    if len(homes := _roots(organisations)) != 1:
        return
    for cluster in _roots(others):
        if cluster is not homes[0] and all(_doubtful(cluster, homes[0])):
            homes[0].take(cluster)


def _doubtful(cluster: _Cluster, organisation: _Cluster) -> Iterator[bool]:
    yield not cluster.traits
    for member in cluster.members:
        identity = member.identity
        if identity.type == "PER":
            # Firms are named after their founders.
            yield not identity.ties and organisation.uses > cluster.uses
        else:
            yield identity.type == "LOC" and not is_place(identity.name)
