"""How much a reader takes in before it refuses. Each limit is far above what real files reach."""

MAX_CHARACTERS = 5_000_000
"""Of one article."""
MAX_LINE = 8 * MAX_CHARACTERS  # JSON spends up to six characters on one
"""The characters of one line, of one row of a table, or of one sentence's lines."""
MAX_LINES = 500_000
"""Of one row of a table, one sentence of a corpus, or one annotated article."""
MAX_BARREN = 100_000
"""Blank lines in a row, or records in a row that have to be skipped."""
MAX_DOCUMENT = 200_000_000
"""The bytes of a file that has to be held whole."""
MAX_VALUES = 2_000_000
"""The cells of one row, or the values of one JSON record: each costs far more than its bytes."""
MAX_DEPTH = 256  # libxml2 holds XML to the same
"""Of brackets within brackets."""
MAX_EXPANSION = 200
"""How many times its size a compressed file may unpack to. News unpacks to under ten."""
FREE_EXPANSION = 20_000_000
"""The bytes that any file may unpack to."""
MAX_ITEM = 40_000_000
"""Bytes of a web page; characters of an XML item, a feed's entry or a corpus's sentence."""
MAX_XML_TAGS = 500_000
"""In one such item."""
MAX_HTML_TAGS = 100_000
MAX_WARC_HEADERS = 1_000_000
