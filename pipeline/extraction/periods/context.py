"""What the words around an expression say of it."""

from framekb.ontology.annotation import ROOT, Span
from framekb.pipeline.extraction.periods.expressions import Expression, Marker, compiled, grammar
from framekb.pipeline.tree import Tree

_REACH = 40
"""No cue is looked for further than this many characters away."""
_EARLIEST_UNCUED_YEAR = 1800


class Context:
    def __init__(self, tree: Tree) -> None:
        self.tree, self.text, self.known = tree, tree.sentence.text, grammar(tree.lang).known

    def follows(self, span: Span, cue: str) -> bool:
        """Whether `cue` comes just before `span`, but for words such as "early" and "the"."""
        pattern = compiled(rf"(?<!\w)(?:{cue})(?:[\s-]*(?:{self.known.filler}))*[\s-]*$")
        return pattern.search(self.text, max(0, span[0] - _REACH), span[0]) is not None

    def precedes(self, span: Span, cue: str) -> bool:
        return compiled(rf"\s*(?:{cue})").match(self.text, span[1]) is not None

    def marker(self, span: Span) -> Marker:
        for marker, cue in self.known.markers.items():
            if self.known.markers_follow:
                if self.precedes(span, rf"(?:(?:{self.known.filler})\s*)*(?:{cue})"):
                    return marker
            elif self.follows(span, cue):
                return marker
        return "at"

    def has_other_anchor(self, span: Span) -> bool:
        """As have "the following March" and "on 4 June that year"."""
        known = self.known
        return self.follows(span, known.other_anchor_before) or self.precedes(
            span, known.other_anchor_after
        )

    def is_quantity(self, span: Span) -> bool:
        if compiled(r"[$€£¥₩#№§+]\s?$").search(self.text, max(0, span[0] - 2), span[0]):
            return True
        return self.precedes(span, rf"-?(?:[%$€£°]|(?:{self.known.units})(?!\w))")

    def is_in_name(self, span: Span) -> bool:
        names = (name.span for name in self.tree.sentence.names)
        return any(s <= span[0] and span[1] <= e and (s, e) != span for s, e in names)

    def is_date(self, expression: Expression) -> bool:
        """Whether a lone number is a year, or a lone "May" a month."""
        tree, span, known = self.tree, expression.span, self.known
        words = tree.within(span)
        if not words or self.is_in_name(span):
            return False
        if expression.year is None:
            is_person = any(n.span == span and n.type == "PER" for n in tree.sentence.names)
            return not is_person and self.follows(span, known.month_leads)
        if self.is_quantity(span):
            return False
        word = words[0]
        has_article = word > 0 and tree.forms[word - 1] in known.articles
        if self.counts(span) and not has_article:
            return False
        if self.follows(span, known.year_leads):
            return True
        if expression.year < _EARLIEST_UNCUED_YEAR:
            return False
        before, after = self.text[: span[0]].rstrip()[-1:], self.text[span[1] :].lstrip()[:1]
        is_set_off = before in ("(", ",") and after in (")", "-", "–", "—")
        return has_article or is_set_off or (before, after) in (("(", ","), ("(", ";"), ("", ":"))

    def counts(self, span: Span) -> bool:
        """Whether the number at `span` says how many there are of something."""
        tree = self.tree
        return any(
            (word := tree.words[number]).relation in ("nummod", "nummod:gov", "compound")
            and word.head > number
            and (tree.is_plural(word.head) or tree.words[word.head].upos == "NUM")
            for number in tree.within(span)[-1:]
        )

    def tense(self, span: Span) -> int:
        """-1 if the clause of `span` is about the past, 1 if about the future, 0 if unclear."""
        tree, words = self.tree, self.tree.within(span)
        if not words:
            return 0
        head = tree.head(words)
        for word in (head, *tree.ancestors(head)):
            group = [*tree.children(word, "aux", "aux:pass", "cop", "mark"), word]
            if word == head and len(group) == 1 and tree.words[word].head != ROOT:
                continue
            if tense := self._tense_of(group):
                return tense
            if any(tree.has(w, "VerbForm=Fin") for w in group):
                return 0
        return 0

    def _tense_of(self, group: list[int]) -> int:
        tree, known = self.tree, self.known
        written = " ".join(tree.forms[word] for word in group)
        features = {f for word in group for f in tree.words[word].features.split("|")}
        if "Tense=Fut" in features or compiled(known.future).search(written):
            return 1
        if features & {"Tense=Past", "Tense=Imp"} or compiled(known.past).search(written):
            return -1
        # A perfective verb has no present: "přijede v pondělí".
        return int(len(group) == 1 and {"Aspect=Perf", "Tense=Pres", "VerbForm=Fin"} <= features)
