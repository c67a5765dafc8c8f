"""What a construction can ask of a pair. docs/constructions.md has an example of each feature."""

from collections.abc import Iterable, Iterator

from framekb.pipeline.extraction.constructions.pairs import MAX_STEPS, End, Pair, Scene

Description = dict[str, list[str]]
"""Each feature's values. A condition holds if its value is among them."""

_MAX_BETWEEN = 5
_DASHES = frozenset({"-", "--", "—", "~"})
_BARE = frozenset({"compound", "flat", "appos", "nmod"})
_SILENT = frozenset({"punct", "det", "case", "cc", "conj"})


def describe(scene: Scene, pair: Pair) -> Description:
    inner = [_lemma(scene, word) for word in pair.path[1:-1]]
    steps = [f"{_link(scene, word)}↑" for word in pair.up]
    steps += [f"{_link(scene, word)}↓" for word in pair.down]
    lemmas = [_lemma(scene, word) for word in pair.path]
    between = _between(scene, pair)
    order = "S{}O" if pair.subject.words.start < pair.object.words.start else "O{}S"
    surface = order.format(" ".join(["", *between, ""]))
    is_spelled_out = all(word in pair.gap for word in pair.path[1:-1])
    return {
        "path": [" ".join(steps)],
        "between": [surface] if is_spelled_out and len(between) <= _MAX_BETWEEN else [],
        "shape": [_shape(scene, pair)],
        "wording": _wordings(scene, pair, steps, inner),
        "subject": _context(scene, pair.subject, steps[:1], lemmas[1:2]),
        "object": _context(scene, pair.object, steps[-1:], lemmas[-2:-1]),
        "via": inner,
        "frame": list(_frames(scene, pair)),
        "near": list(_near(scene, pair)),
        "name": [*_name(scene, pair.subject, "S"), *_name(scene, pair.object, "O")],
        "steps": [f"≤{limit}" for limit in range(pair.steps, MAX_STEPS - 1)],
    }


def conditions(description: Description) -> frozenset[str]:
    """Every condition that holds, as constructions write it."""
    return frozenset(f"{name}: {value}" for name, own in description.items() for value in own)


def frames_in(conditions: Iterable[str]) -> set[str]:
    """The frames that any of `conditions` asks about."""
    parts = (condition.partition(": ") for condition in conditions)
    return {value.partition("(")[0] for name, _, value in parts if name == "frame"}


def _lemma(scene: Scene, word: int) -> str:
    if (end := scene.end_at.get(word)) and scene.tree.words[word].upos != "PRON":
        return end.kind
    return "NUMBER" if scene.tree.words[word].upos == "NUM" else scene.tree.lemmas[word]


def _link(scene: Scene, word: int) -> str:
    tree, first = scene.tree, scene.attached(word)
    markers = tree.children(word, "case", "mark") or tree.children(first, "case", "mark")
    return ":".join([tree.words[first].relation, *(tree.forms[w] for w in markers[-1:])])


def _wordings(scene: Scene, pair: Pair, steps: list[str], inner: list[str]) -> list[str]:
    """The path with all its words, and then with one alone: a verb, if it has any."""
    words = pair.path[1:-1]
    verbs = [at for at, word in enumerate(words) if scene.tree.words[word].upos == "VERB"]
    variants = [
        [lemma if at == kept else "_" for at, lemma in enumerate(inner)]
        for kept in verbs or range(len(words))
        if len(words) > 1 and words[kept] not in scene.end_at
    ]
    return [_interleaved(steps, lemmas) for lemmas in (inner, *variants)]


def _interleaved(steps: list[str], inner: list[str]) -> str:
    return " ".join([steps[0], *map(" ".join, zip(inner, steps[1:], strict=True))])


def _shape(scene: Scene, pair: Pair) -> str:
    """The path without words or directions, as languages differ on which noun heads a title."""
    links = (_link(scene, word) for word in (*pair.up, *pair.down))
    plain = ["beside" if link in _BARE else link.partition(":")[0] for link in links]
    tags = [scene.tree.words[word].upos for word in pair.path[1:-1]]
    return _interleaved(plain, tags)


def _between(scene: Scene, pair: Pair) -> list[str]:
    ends = scene.end_at
    return [
        _lemma(scene, word) if word in ends else _form(scene, word)
        for word in pair.gap
        if word not in ends or ends[word].head == word
    ]


def _form(scene: Scene, word: int) -> str:
    if not 0 <= word < len(scene.tree.words):
        return "EDGE"
    hidden = word in scene.end_at or scene.tree.words[word].upos == "NUM"
    form = scene.tree.forms[word]
    return _lemma(scene, word) if hidden else "–" if form in _DASHES else form


def _context(scene: Scene, end: End, step: Iterable[str], neighbour: Iterable[str]) -> list[str]:
    before, after = _form(scene, end.words.start - 1), _form(scene, end.words.stop)
    earlier, later = _form(scene, end.words.start - 2), _form(scene, end.words.stop + 1)
    surface = [f"{before} _", f"_ {after}", f"{earlier} {before} _", f"_ {after} {later}"]
    return [*step, " ".join([*step, *neighbour]), *surface]


def _near(scene: Scene, pair: Pair) -> Iterator[str]:
    tree, path = scene.tree, pair.path
    for word in path:
        for child in tree.children(word):
            telling = tree.words[child].relation not in _SILENT
            if telling and child not in path and child not in scene.end_at:
                yield _lemma(scene, child)


def _frames(scene: Scene, pair: Pair) -> Iterator[str]:
    """The frames on the path, alone and with the roles that the two ends have in them."""
    tree, path = scene.tree, pair.path
    for instance in tree.sentence.frames:
        if any(word in path for word in tree.within(instance.target[0])):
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
