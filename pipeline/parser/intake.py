"""Getting articles ready for the model: their language, their script and their sentences."""

from collections.abc import Iterable

from msgspec.structs import replace

from framekb.ontology.annotation import Article, Sentence
from framekb.ontology.errors import Notice, Report
from framekb.ontology.languages import LANGUAGES
from framekb.pipeline.parser.language import identify
from framekb.pipeline.parser.sentences import split_sentences
from framekb.pipeline.parser.text import is_readable, without_foreign

UNTRAINED = "the model was trained on"
_UNREADABLE = "it is mostly in a script that the model cannot read; it reads Latin and Hangul"


class Intake:
    """The articles of one run, so that each untrained language is remarked on once."""

    def __init__(self, report: Report, tuned_on: Iterable[str] = ()) -> None:
        self._report = report
        self._expected = {*LANGUAGES, *tuned_on}

    def admit(self, article: Article) -> Article | None:
        """The article with its language and bare sentences, or None if it is skipped."""
        given = article.sentences
        text = "\n".join(sentence.text for sentence in given) if given else article.text
        where, readable = f"article {article.id}", is_readable(text)
        if not readable:
            # Given sentences stay, since the caller counts on one out for one in.
            self._report(Notice(where, _UNREADABLE, skipped=not given))
            if not given:
                return None
        lang = article.lang or next((s.lang for s in given if s.lang), "")
        # A quotation in another script says nothing of the article's language, and would win.
        lang = lang or identify(without_foreign(text) if readable else text)
        if given:
            sentences = [Sentence(s.text, s.lang or lang, s.start) for s in given]
        else:
            spans = split_sentences(text, lang)
            sentences = [Sentence(text[start:end], lang, start) for start, end in spans]
        if readable:
            for untrained in sorted({sentence.lang for sentence in sentences} - self._expected):
                self._expected.add(untrained)
                self._report(Notice(where, _what_to_expect(untrained)))
        return replace(article, lang=lang, sentences=tuple(sentences))


def _what_to_expect(lang: str) -> str:
    *others, last = LANGUAGES.values()
    return (
        f"{UNTRAINED} {', '.join(others)} and {last}, not on language {lang!r}. "
        "Text in it is parsed all the same: expect fewer frames, more wrong ones, and rougher "
        "names and trees"
    )
