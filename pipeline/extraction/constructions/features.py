"""What a construction can ask of a pair. docs/constructions.md has an example of each feature."""

from collections.abc import Callable, Iterable, Iterator

from framekb.pipeline.extraction.constructions.pairs import MAX_STEPS, End, Pair, Scene

Description = dict[str, list[str]]
"""Each feature's values. A condition holds if its value is among them."""

ALONG_THE_PATH = ("path", "wording")
"""The features whose values begin and end with the pair's `outer_steps`."""

_MAX_BETWEEN = 5
_DASHES = frozenset({"-", "--", "—", "~"})
_BARE = frozenset({"compound", "flat", "appos", "nmod"})
_SILENT = frozenset({"punct", "det", "case", "cc", "conj"})


def describe(scene: Scene, pair: Pair, features: Iterable[str] = ()) -> Description:
    """The values of `features`, or of all."""
    return {name: list(FEATURES[name](scene, pair)) for name in features or FEATURES}


def conditions(description: Description) -> frozenset[str]:
    """Every condition that holds, as constructions write it."""
    return frozenset([f"{name}: {value}" for name, own in description.items() for value in own])


def frames_in(conditions: Iterable[str]) -> set[str]:
    """The frames whose roles any of `conditions` asks about."""
    parts = (condition.partition(": ") for condition in conditions)
    return {value.partition("(")[0] for name, _, value in parts if name == "frame" and "(" in value}


def outer_steps(scene: Scene, pair: Pair) -> tuple[str, str]:
    """The path's step at the subject, and the one at the object."""
    up, down = pair.up, pair.down
    first = f"{scene.link(up[0])}↑" if up else f"{scene.link(down[0])}↓"
    return first, f"{scene.link(down[-1])}↓" if down else f"{scene.link(up[-1])}↑"


def _lemma(scene: Scene, word: int) -> str:
    if (end := scene.end_at.get(word)) and scene.tree.words[word].upos != "PRON":
        return end.kind
    return "NUMBER" if scene.tree.words[word].upos == "NUM" else scene.tree.lemmas[word]


def _steps(scene: Scene, pair: Pair) -> list[str]:
    return [f"{scene.link(w)}↑" for w in pair.up] + [f"{scene.link(w)}↓" for w in pair.down]


def _via(scene: Scene, pair: Pair) -> list[str]:
    return [_lemma(scene, word) for word in pair.path[1:-1]]


def _wordings(scene: Scene, pair: Pair) -> list[str]:
    """The path with all its words, and then with one alone: a verb, if it has any."""
    words, steps, inner = pair.path[1:-1], _steps(scene, pair), _via(scene, pair)
    found = [_interleaved(steps, inner)]
    if len(words) > 1:
        verbs = [at for at, word in enumerate(words) if scene.tree.tags[word] == "VERB"]
        for kept in verbs or range(len(words)):
            if words[kept] not in scene.end_at:
                blanks = ["_"] * len(words)
                blanks[kept] = inner[kept]
                found.append(_interleaved(steps, blanks))
    return found


def _interleaved(steps: list[str], inner: list[str]) -> str:
    return " ".join([steps[0], *map(" ".join, zip(inner, steps[1:], strict=True))])


def _shape(scene: Scene, pair: Pair) -> str:
    """The path without words or directions, as languages differ on which noun heads a title."""
    links = map(scene.link, (*pair.up, *pair.down))
    plain = ["beside" if link in _BARE else link.partition(":")[0] for link in links]
    tags = [scene.tree.words[word].upos for word in pair.path[1:-1]]
    return _interleaved(plain, tags)


def _between(scene: Scene, pair: Pair) -> list[str]:
    """The words between the two ends, if they are few and the path does not stray from them."""
    ends, gap = scene.end_at, pair.gap
    for word in pair.path[1:-1]:
        if word not in gap:
            return []
    words = [word for word in gap if word not in ends or ends[word].head == word]
    if len(words) > _MAX_BETWEEN:
        return []
    order = "S{}O" if pair.subject.words.start < pair.object.words.start else "O{}S"
    return [order.format(" ".join(["", *(_form(scene, word) for word in words), ""]))]


def _form(scene: Scene, word: int) -> str:
    if not 0 <= word < len(scene.tree.words):
        return "EDGE"
    hidden = word in scene.end_at or scene.tree.words[word].upos == "NUM"
    form = scene.tree.forms[word]
    return _lemma(scene, word) if hidden else "–" if form in _DASHES else form


def _context(scene: Scene, end: End, step: str, neighbour: int) -> list[str]:
    before, after = _form(scene, end.words.start - 1), _form(scene, end.words.stop)
    earlier, later = _form(scene, end.words.start - 2), _form(scene, end.words.stop + 1)
    surface = [f"{before} _", f"_ {after}", f"{earlier} {before} _", f"_ {after} {later}"]
    return [step, f"{step} {_lemma(scene, neighbour)}", *surface]


def _near(scene: Scene, pair: Pair) -> Iterator[str]:
    tree, path = scene.tree, pair.path
    for word in path:
        for child in tree.children(word):
            telling = tree.words[child].relation not in _SILENT
            if telling and child not in path and child not in scene.end_at:
                yield _lemma(scene, child)


def _frames(scene: Scene, pair: Pair) -> Iterator[str]:
    """The frames on the path, alone and with the roles that the two ends have in them."""
    tree, path = scene.tree, set(pair.path)
    for instance in tree.sentence.frames:
        if not path.isdisjoint(tree.within(instance.target[0])[:1]):
            filled = [(element.name, tree.within(element.span)) for element in instance.elements]
            subject, object_ = (
                next((name for name, words in filled if end.head in words), "?")
                for end in (pair.subject, pair.object)
            )
            yield from (instance.frame, f"{instance.frame}({subject}, {object_})")


def _name(scene: Scene, end: End, side: str) -> list[str]:
    """The word that tells what sort of organisation it is: a university, a party."""
    telling = end.kind == "ORG" and len(end.words) > 1
    return [f"{side} {scene.tree.forms[end.head]}"] if telling else []


FEATURES: dict[str, Callable[[Scene, Pair], Iterable[str]]] = {
    "path": lambda scene, pair: [" ".join(_steps(scene, pair))],
    "between": _between,
    "shape": lambda scene, pair: [_shape(scene, pair)],
    "wording": _wordings,
    "subject": lambda s, pair: _context(s, pair.subject, outer_steps(s, pair)[0], pair.path[1]),
    "object": lambda s, pair: _context(s, pair.object, outer_steps(s, pair)[1], pair.path[-2]),
    "via": _via,
    "frame": _frames,
    "near": _near,
    "name": lambda scene, pair: _name(scene, pair.subject, "S") + _name(scene, pair.object, "O"),
    "steps": lambda _, pair: [f"≤{limit}" for limit in range(pair.steps, MAX_STEPS - 1)],
}
