"""Pages from templates. Every value is escaped."""

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from framekb.web.desk import desk_of
from framekb.web.pages.filters import FILTERS

templates = Environment(
    loader=PackageLoader("framekb.web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
templates.filters.update(FILTERS)


def render(request: Request, template: str, /, **context: object) -> HTMLResponse:
    """Besides `context`, the template is given `request` and `desk`."""
    page = templates.get_template(template)
    return HTMLResponse(page.render({"request": request, "desk": desk_of(request)} | context))
