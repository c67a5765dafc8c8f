import pytest

import framekb
from framekb.ontology.annotation import Article
from framekb.pipeline.extraction.periods import find_periods
from framekb.pipeline.tree import Tree

THURSDAY = "2024-03-14"
CASES = [
    ("en", "She was born on Sept. 9, 1966.", "1966-09-09"),
    ("en", "It opened on 2011-03-04 and closed in May 2012.", "2011-03-04, 2012-05"),
    ("en", "She led it from 1990 to 1995.", "between 1990/1995"),
    ("en", "She led it between March and June 2020.", "between 2020-03/2020-06"),
    ("en", "She led it in 1990–95.", "between 1990/1995"),
    ("en", "They met on 12–14 June 2020.", "between 2020-06-12/2020-06-14"),
    ("en", "Ada Moreno (1931–2004) was a poet.", "between 1931/2004"),
    ("en", "She has led it since early 2015.", "since 2015"),
    ("en", "She led it until 2015.", "until 2015"),
    ("en", "She was born around 1820 and left before 1850.", "about 1820, before 1850"),
    ("en", "She left in the 1990s.", "1990/1999"),
    ("en", "She won the 1998 Orrin Medal.", "1998"),
    ("en", "She died on Tuesday.", "2024-03-12"),
    ("en", "She will arrive on Tuesday.", "2024-03-19"),
    ("en", "She died last Thursday.", "2024-03-07"),
    ("en", "She died on 4 June.", "2023-06-04"),
    ("en", "She left in February.", "2024-02"),
    ("en", "She left in June last year.", "2023-06"),
    ("en", "She left last week.", "2024-03-04/2024-03-10"),
    ("en", "She left ten years ago.", "2014"),
    ("en", "She left twenty-five years ago.", ""),
    ("en", "She came in 1990 and left in March.", "1990"),
    ("en", "She left the next day and married on 4 June that year.", ""),
    ("en", "She left the following March.", ""),
    ("en", "About 1500 people saw the Boeing 1900 land.", ""),
    ("en", "It cost $1999, up from 1500 dollars.", ""),
    ("en", "Staff grew from 1200 to 1500 workers.", ""),
    ("en", "Theresa May said they may march.", ""),
    ("en", "It is dated 01/02/2024.", ""),
    ("en", "It is dated 30 February 2020.", ""),
    ("cs", "Narodil se 14. 5. 1962.", "1962-05-14"),
    ("cs", "Odešel v červenci 2001.", "2001-07"),
    ("cs", "Firmu vedl v letech 1990 až 1995.", "between 1990/1995"),
    ("cs", "Firmu vedl od roku 1990 do roku 1995.", "between 1990/1995"),
    (
        "cs",
        "Jan Holý (2. října 1826 Praha – 5. ledna 1897 Brno) byl malíř.",
        "between 1826-10-02/1897-01-05",
    ),
    ("cs", "Odešel loni v září.", "2023-09"),
    ("cs", "Odešel před rokem 1990.", "before 1990"),
    ("cs", "Odešel před deseti lety.", "2014"),
    ("cs", "Odešel v 90. letech 20. století.", "1990/1999"),
    ("cs", "Přišlo 1500 lidí.", ""),
    ("it", "È nata il 1º maggio 1950.", "1950-05-01"),
    ("it", "L'ha diretta dal 1990 al 1995.", "between 1990/1995"),
    ("it", "L'ha diretta fino al 1995.", "until 1995"),
    ("it", "È morta lo scorso 4 giugno.", "2023-06-04"),
    ("it", "È partita l'anno scorso.", "2023"),
    ("it", "È partita dieci anni fa.", "2014"),
    ("it", "È partita negli anni '90.", "1990/1999"),
    ("it", "Sono arrivate 1500 persone.", ""),
    ("lv", "Viņa dzimusi 1975. gada 12. jūnijā.", "1975-06-12"),
    ("lv", "Viņa to vadīja no 1990. līdz 1995. gadam.", "between 1990/1995"),
    ("lv", "Viņa to vada kopš 2015. gada.", "since 2015"),
    ("lv", "Viņa aizbrauca pērn jūnijā.", "2023-06"),
    ("lv", "Viņa nomira otrdien.", "2024-03-12"),
    ("lv", "Ieradās 1500 cilvēku.", ""),
    ("ko", "그는 1968년 4월 7일에 태어났다.", "1968-04-07"),
    ("ko", "그는 1990년부터 1995년까지 일했다.", "between 1990/1995"),
    ("ko", "그는 1950~53년 복무했다.", "between 1950/1953"),
    ("ko", "그는 2015년부터 일했다.", "since 2015"),
    ("ko", "그는 지난해 3월 떠났다.", "2023-03"),
    ("ko", "그는 12일 별세했다.", "2024-03-12"),
    ("ko", "그는 지난 28일 별세했다.", "2024-02-28"),
    ("ko", "그는 10년 전 떠났다.", "2014"),
    ("ko", "그는 12일 동안 1500명을 만났다.", ""),
    ("ko", "그는 이듬해 3월 떠났다.", ""),
]


def trees(*given):
    articles = [Article(str(n), text, lang) for n, (lang, text) in enumerate(given)]
    return [[Tree(s) for s in article.sentences] for article in framekb.parse(articles)]


def shown(sentences, date):
    return ", ".join(
        f"{d.marker} ".removeprefix("at ") + "/".join(sorted({d.period.start, d.period.end}))
        for tree in sentences
        for d in find_periods(tree, date)
    )


@pytest.fixture(scope="module")
def parsed():
    return dict(zip(CASES, trees(*(case[:2] for case in CASES)), strict=True))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[1])
def test_periods(parsed, case):
    assert shown(parsed[case], THURSDAY) == case[2]


def test_relative_dates_need_an_article_date_that_is_fine_enough():
    [sentences] = trees(("en", "She came last year, married last month and left yesterday."))
    assert shown(sentences, "") == ""
    assert shown(sentences, "2022") == "2021"
    assert shown(sentences, "2022-01") == "2021, 2021-12"
    assert shown(sentences, "2022-01-01") == "2021, 2021-12, 2021-12-31"
