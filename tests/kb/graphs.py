"""A knowledge base's graph, in forms that can be compared."""

import io
import re
from collections import Counter, defaultdict

from framekb.ontology.digest import digest

ID = re.compile(r"(?<=/id/)[efcv]-[0-9a-f]{20}")
END = re.compile("/(subject|object)>")


def exported(kb):
    """The lines of its export as N-Triples, in order."""
    kb.export(stream := io.BytesIO(), "ntriples")
    return sorted(stream.getvalue().decode().split("\n"))


def without_history(kb):
    """The same, less redirects, with ids that come only from what each thing now is.

    An entity's id depends on which mention came first, and those of facts and evidence on that.
    """
    mentions = defaultdict(set)
    for own in kb.mentions(names_only=False):
        mentions[own.entity].add((own.article, own.span))
    lines = [line for line in exported(kb) if "/mergedInto> <" not in line]
    lines = _renamed(lines, mentions)
    # The ends of a symmetric relation are in the order of their ids.
    mutual = {line.split()[0] for line in lines if re.search("/relation> .*/spouse_of>", line)}
    lines = [END.sub("/end>", line) if line.partition(" ")[0] in mutual else line for line in lines]
    for kinds in ("fc", "v"):
        said = defaultdict(set)
        for line in lines:
            if len(ids := ID.findall(line)) == 1 and ids[0][0] in kinds:
                said[ids[0]].add(ID.sub("", line))
        lines = _renamed(lines, said)
    return Counter(lines)


def _renamed(lines, traits):
    names = {own: f"x-{digest(sorted(found))}" for own, found in traits.items()}
    return [ID.sub(lambda own: names.get(own[0], own[0]), line) for line in lines]
