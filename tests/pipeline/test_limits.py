"""Input past a limit is refused after little of it is read."""

import gzip
import io
from itertools import chain, repeat

import pytest

from framekb import FramekbError
from framekb.pipeline.formats.files import read_file
from framekb.pipeline.formats.limits import MAX_LINE
from framekb.pipeline.formats.registry import FORMATS
from framekb.pipeline.formats.source import Source

PROSE = b"Oto ran. " * 1000


class Endless(io.RawIOBase):
    def __init__(self, start, again):
        self.pieces = chain([start + again], repeat(again * (8000 // len(again) or 1)))
        self.rest, self.count = b"", 0

    def readable(self):
        return True

    def readinto(self, buffer):
        self.rest = self.rest or next(self.pieces)
        given, self.rest = self.rest[: len(buffer)], self.rest[len(buffer) :]
        buffer[: len(given)] = given
        self.count += len(given)
        assert self.count < 1.1 * MAX_LINE
        return len(given)


@pytest.mark.parametrize(
    ("format_", "start", "again", "cause"),
    [
        ("text", b"", b"x", "line 1: the line is over 40,000,000"),
        ("text", b"", PROSE + b"\n", "over 5,000,000 characters"),
        ("table", b'id,text\n1,"', PROSE + b"\n", "line 2: the row has over"),
        ("table", b"id,text\n" + b"\n" * 30, b'"a\n",' + b"," * 999, "the row has over"),
        ("jsonl", b'[{"text": "', PROSE, "line 1: the object is over"),
        ("jsonl", b"", b"\n", "lines in a row are blank"),
        ("jsonl", b"", b"[", "nested over 256"),
        ("jsonl", b'[{"a":', b'{"a":', "nested over 256"),
        ("jsonl", b"", b'{"doc": 1, "frames": [], "text": "%b"}\n' % PROSE, "the article has over"),
        ("conllu", b"", b"# " + PROSE + b"\n", "line 1: the sentence has over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_endless_input_is_refused(format_, start, again, cause):
    stream = io.BufferedReader(Endless(start, again))
    with pytest.raises(FramekbError, match=cause):
        list(FORMATS[format_].read(Source(stream, "endless", "", pytest.fail, stream.peek())))


@pytest.mark.parametrize(("end", "cause"), [(b"", "line is over"), (b"\n", "200 times its size")])
def test_five_gigabytes_in_a_small_archive_are_refused(tmp_path, end, cause):
    (path := tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(b" " * 10_000_000 + end) * 500)
    with pytest.raises(FramekbError, match=cause):
        list(read_file(path, pytest.fail))


def test_nothing_but_broken_records_is_refused(tmp_path):
    (path := tmp_path / "a.jsonl").write_text("x\n" * 200_000)
    with pytest.raises(FramekbError, match=r"line 100001: .* records in a row are broken"):
        list(read_file(path, lambda notice: None))


def test_a_record_past_a_limit_costs_only_itself(tmp_path, notices):
    lines = [
        '{"text": "%s"}' % ("x" * 5_000_001),
        '{"text": "x", "a": [%s0]}' % ("0," * 2_000_000),
        '{"text": "%s"}' % ("[" * 1000),
    ]
    (path := tmp_path / "a.jsonl").write_text("\n".join(lines))
    assert [len(article.text) for article in read_file(path, notices.append)] == [1000]
    assert [notice.message for notice in notices] == [
        "the text is over 5,000,000 characters long; split it",
        "the record has over 2,000,000 values; split it",
    ]
