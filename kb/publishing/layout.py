"""Making a SQL copy's tables and views, and telling them from anyone else's."""

import re
import tomllib
from importlib.resources import files

from sqlalchemy import Connection, inspect, select

from framekb.kb.publishing.tables import FORMAT, Tables, stamp
from framekb.ontology.errors import FramekbError

PREFIX = "framekb_"


def tables_with(prefix: str | None) -> Tables:
    # PostgreSQL cuts names at 63 bytes, and the longest index takes 43 of them.
    if prefix and not re.fullmatch("[a-z_][a-z0-9_]{0,19}", prefix):
        raise FramekbError(
            f"the prefix cannot be {prefix!r}; use at most 20 small letters, digits and"
            " underscores, as in news_"
        )
    return Tables(PREFIX if prefix is None else prefix)


def lay_out(connection: Connection, tables: Tables, target: str) -> set[str]:
    """Make whichever tables and views are missing, and return the names of those tables.

    Nothing is ever dropped, so users' own views, indexes and grants stay.
    """
    found, names = inspect(connection), tables.metadata.tables.keys()
    queries = tomllib.loads(files(__package__).joinpath("views.toml").read_text("utf-8"))
    views = {tables.prefix + name: sql.format(p=tables.prefix) for name, sql in queries.items()}
    present = {name for name in (*names, *views) if found.has_table(name)}
    own = {name for name in present if found.get_pk_constraint(name)["name"] == stamp(name)}
    if own:
        own |= views.keys() & found.get_view_names()
    if foreign := sorted(present - own):
        raise FramekbError(
            f"{target} already has {', '.join(foreign)}, which framekb did not make and leaves as"
            " it is; choose other names with --prefix"
        )
    if tables.publication.name in own:
        formats = connection.scalars(select(tables.publication.c.format))
        if other := set(formats) - {FORMAT}:
            raise FramekbError(
                f"the copy in {target} has format {other.pop()}, and this framekb writes {FORMAT};"
                " drop its tables and views, or choose other names with --prefix"
            )
    tables.metadata.create_all(connection)
    for name, query in views.items():
        if name not in present:
            connection.exec_driver_sql(f"CREATE VIEW {name} AS {query}")
    return names - present
