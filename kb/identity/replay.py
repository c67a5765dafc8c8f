"""Who is who once editors have spoken: the model's groups, and then each decision in its turn.

Like `partition`, this is a pure function. The model never sees a mark, so taking a decision back
leaves no trace, and of two contrary ones the later has the last word.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations

from msgspec import Struct

from framekb.kb.decisions.records import KeepApart, Merge, OnEntities, Rename, SetLink, Split
from framekb.kb.identity.partition import Member, partition
from framekb.kb.identity.records import conflicts
from framekb.kb.linking.links import kind_of, one_of_each_kind
from framekb.ontology.digest import digest


class Group(Struct, gc=False):
    members: list[Member]
    name: str = ""
    links: list[str] | None = None
    """This and `name` are what decisions put in place of the members' own."""


def arrange(members: Sequence[Member], action_of: Callable[[int], OnEntities]) -> list[Group]:
    """The groups among `members`, which must hold every identity of each of their blocks."""
    if not any(member.identity.marks for member in members):
        return [Group(group) for group in partition(members)]
    return _Replay(members, action_of).groups()


def modelled(members: Iterable[Member]) -> list[list[Member]]:
    """The groups that there would be without decisions. A bare name is by itself."""
    alike = defaultdict(list)
    for member in sorted(members, key=lambda own: own.digest):
        alike[member.identity.unmarked()].append(member)
    plain = [Member(digest(own), own, sum(m.uses for m in same)) for own, same in alike.items()]
    groups = partition(member for member in plain if not member.identity.bare_in)
    groups += [[member] for member in plain if member.identity.bare_in]
    return [[own for member in group for own in alike[member.identity]] for group in groups]


class _Replay:
    def __init__(self, members: Sequence[Member], action_of: Callable[[int], OnEntities]) -> None:
        self._model = modelled(members)
        self._home: dict[str, Group] = {}
        for group in self._model:
            self._gather(group)
        self._marked: defaultdict[int, list[Member]] = defaultdict(list)
        for member in sorted(members, key=lambda own: own.digest):
            for decision in {mark.decision for mark in member.identity.marks}:
                self._marked[decision].append(member)
        self._actions = {own: action_of(own) for own in sorted(self._marked)}
        self._decided: set[str] = set()
        """The members of groups that a decision has shaped so far."""

    def groups(self) -> list[Group]:
        for decision, action in self._actions.items():
            if isinstance(action, Merge):
                self._join(decision)
            elif isinstance(action, Split | KeepApart):
                self._part(decision, action)
        groups = self._homes(member for group in self._model for member in group)
        for group in groups:
            group.links = _commonest_links(group.members)
        for decision, action in self._actions.items():
            self._edit(decision, action)
        return groups

    def _gather(self, members: list[Member]) -> None:
        group = Group(members)
        self._home.update((member.digest, group) for member in members)

    def _homes(self, members: Iterable[Member]) -> list[Group]:
        return list(
            {id(group): group for group in (self._home[m.digest] for m in members)}.values()
        )

    def _reached(self, decision: int) -> list[Member]:
        reached = [m for group in self._homes(self._marked[decision]) for m in group.members]
        self._decided.update(member.digest for member in reached)
        return reached

    def _join(self, decision: int) -> None:
        members = self._reached(decision)
        inside = {member.digest for member in members}
        parts = [group for group in self._model if all(m.digest in inside for m in group)]
        others = [member for group in self._model if group not in parts for member in group]
        for group in self._model:
            if group[0].digest not in self._decided and _hung_between(group, parts, others):
                members += group
                self._decided.update(member.digest for member in group)
        self._gather(members)

    def _part(self, decision: int, action: Split | KeepApart) -> None:
        homes = self._homes(self._marked[decision])
        self._reached(decision)
        taken = []
        for home in homes:
            roles = {m.identity.role_in(decision) for m in home.members}
            if isinstance(action, Split) or roles >= {"one", "other"}:
                goes = {m.digest: _goes(m, decision, action) for m in home.members}
                taken += [m for m in home.members if goes[m.digest]]
                self._gather([m for m in home.members if not goes[m.digest]])
        self._gather(taken)

    def _edit(self, decision: int, action: OnEntities) -> None:
        marked = self._marked[decision]
        if isinstance(action, Split):
            # Whoever the link means, the editor has said that it is not both.
            rest = self._homes(m for m in marked if m.identity.role_in(decision) == "other")
            theirs = {link for group in rest for link in group.links or ()}
            for group in self._homes(marked):
                if not any(group is own for own in rest):
                    group.links = [link for link in group.links or () if link not in theirs]
        elif isinstance(action, Rename):
            self._meant(decision).name = action.name
        elif isinstance(action, SetLink):
            group = self._meant(decision)
            kind = kind_of(action.link or "")
            kept = [link for link in group.links or () if kind_of(link) != kind]
            group.links = sorted([*kept, action.link]) if action.link else []

    def _meant(self, decision: int) -> Group:
        """The group with most of the anchors. Those that were later split off count last."""

        def has_left(member: Member) -> bool:
            later = (mark for mark in member.identity.marks if mark.decision > decision)
            return any(
                mark.role != "other" and isinstance(self._actions[mark.decision], Split)
                for mark in later
            )

        marked = [m for m in self._marked[decision] if not has_left(m)] or self._marked[decision]
        return max(
            self._homes(marked),
            key=lambda group: sum(m.uses for m in marked if self._home[m.digest] is group),
        )


def _goes(member: Member, decision: int, action: Split | KeepApart) -> bool:
    """Whether it is the first party's: by its mark, or else by what only one party shows."""
    if role := member.identity.role_in(decision):
        return role != "other"
    for signs in member.identity.signs():
        one, other = (not signs.isdisjoint(party.signs) for party in action.parties)
        if one != other:
            return one
    return False


def _hung_between(group: list[Member], parts: list[list[Member]], others: list[Member]) -> bool:
    """Whether the model left `group` alone only because it fits two rival parts of a merge."""
    blocks = {block for member in group for block in member.identity.unmarked().blocks()}
    near = [part for part in parts if any(b in blocks for m in part for b in m.identity.blocks())]
    if len(near) < 2:
        return False
    own, theirs = (
        frozenset(trait for part in side for member in part for trait in member.identity.traits)
        for side in ([group], parts)
    )
    fitting = [part for part in near if _are_one(group, part, others)]
    has_rivals = any(not _are_one(one, other, one) for one, other in combinations(fitting, 2))
    return has_rivals and not conflicts(own, theirs)


def _are_one(one: list[Member], other: list[Member], among: list[Member]) -> bool:
    """Whether the model joins the two where there is only `other` besides those `among`."""
    return any(one[0] in group and other[0] in group for group in modelled([*among, *other]))


def _commonest_links(members: list[Member]) -> list[str]:
    """One of each kind, where merged entities bring several."""
    uses: Counter[str] = Counter()
    for member in members:
        uses.update(dict.fromkeys(member.identity.links, member.uses))
    return one_of_each_kind(sorted(uses, key=lambda link: (uses[link], link)))
