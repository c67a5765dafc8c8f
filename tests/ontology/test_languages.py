import pytest

from framekb.ontology.errors import FramekbError
from framekb.ontology.languages import knowledge
from framekb.ontology.names import NameWords


def test_a_key_that_nothing_reads_is_named_with_its_file():
    with pytest.raises(FramekbError, match=r"time\.toml: .*unknown field `patterns`"):
        knowledge("en", "time", NameWords)
