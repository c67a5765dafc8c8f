"""Going on when one article brings out a bug, which every later run would meet again."""

from collections.abc import Iterable, Iterator

from framekb.api.analysis import Analysed, Analyst
from framekb.ontology.annotation import Article
from framekb.ontology.errors import FramekbError, Notice, Report, as_bug


def analyse_all_that_can_be(
    analyst: Analyst, articles: Iterable[Article], report: Report
) -> Iterator[Analysed]:
    """As `Analyst.analyse`, but an article on which the parser fails is reported and skipped."""
    articles = iter(articles)
    begun: dict[str, Article] = {}

    def noted() -> Iterator[Article]:
        for article in articles:
            begun[f"article {article.id}"] = article
            yield article

    def told(notice: Notice) -> None:
        if notice.skipped:
            begun.pop(notice.where, None)
        report(notice)

    while True:
        try:
            for analysed in analyst.analyse(noted(), told):
                del begun[f"article {analysed.article.id}"]
                yield analysed
            return
        except FramekbError:
            raise
        except Exception:
            failures = []
            for where, article in begun.items():
                try:
                    yield from analyst.analyse([article], report)
                except Exception as error:
                    failures.append(Notice(where, as_bug("parsing", error), skipped=True))
            if not failures or len(failures) == len(begun) > 1:
                raise  # It is not the articles that are at fault.
            for failure in failures:
                report(failure)
            begun.clear()
