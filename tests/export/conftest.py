import pytest

from framekb import Article, KnowledgeBase
from framekb.ontology.annotation import Element, FrameInstance, Name, Sentence

AWKWARD = ["Delta (ferry line)", 'Anna "Ace" Bērziņa', "=Sum Ltd", "<b>Bold</b> plc"]

STORIES = [
    {
        "id": "2021-03",
        "date": "2021-03",
        "title": " a\\b\r\n]]> \\. kb:x\\. <https://framekb.example/kb/x>\u2028\x85 ",
        "url": "not an IRI",
        "text": "Žofie 🙂 smiled.\r\nNorvel Ltd hired Oto Vale in May 2019. Oto Vale left Paris.",
    },
    {
        "id": "1E5",
        "date": "2022-06-01",
        "url": "https://news.example/1",
        "text": "Oto Vale works for Norvel Ltd now. Oto Vale married Mia Holt. Mia Holt was born on"
        " 2 March 1970. Police said that Quillon Foods hired Mia Holt. Norvel Ltd did not hire"
        " Ivo Stark.",
    },
    {"id": "undated", "text": "Ivo Stark founded Quillon Foods. Ivo Stark divorced Eva Lund."},
]


@pytest.fixture(scope="session")
def hiring():
    """An annotated article, so that its names are entities exactly as they are given."""

    def article(own, employer, employee, frame="Hiring", role="Employee", **fields):
        text, after = f"{employer} hired {employee}.", len(employer)
        first, second = (0, after), (after + 7, len(text) - 1)
        elements = (Element("Employer", first), Element(role, second))
        instance = FrameInstance(frame, ((after + 1, after + 6),), "hire.v", elements)
        names = (Name(first, "ORG"), Name(second, "PER"))
        sentence = Sentence(text, "en", frames=(instance,), names=names)
        return Article(own, text, "en", sentences=(sentence,), **fields)

    return article


@pytest.fixture(scope="session")
def awkward():
    return AWKWARD


@pytest.fixture(scope="session")
def desk_folder(tmp_path_factory, hiring):
    folder = tmp_path_factory.mktemp("desk")
    (folder / "names.csv").write_text("id,name,type\nNorvel_Inc.,Norvel Ltd,organisation\n")
    annotated = [
        hiring("007", AWKWARD[0], AWKWARD[1], date="2020-01-05"),
        hiring("=1+1", AWKWARD[2], "Ada Moreno", date="2020"),
        hiring("bold", AWKWARD[3], "Leo Brandt", date="2020-02-01"),
    ]
    built = KnowledgeBase(folder / "kb")
    built.add([*annotated, *STORIES], lang="en", authority=folder / "names.csv", workers=1)
    return built.folder


@pytest.fixture
def desk(desk_folder, notices):
    """A small knowledge base of awkward names, ids and text. Tests must not change it."""
    return KnowledgeBase(desk_folder, notices.append)
