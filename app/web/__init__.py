"""The desk: a knowledge base's pages, JSON API and SPARQL endpoint.

A page is a module in `pages/` with a `router`, named in `pages.PAGES`:

    @router.get("/entity/{entity_id}")
    def profile(request: Request, desk: AtDesk, entity_id: str) -> Response:
        return render(request, "profile.html", profile=desk.kb.profile(entity_id))

Write it with `def`, not `async def`, so that it runs in a thread. A `FramekbError` becomes
error.html. Pages only read. They change things through the JSON API, with static/api.js:

- A decision is `POST /api/<the KnowledgeBase method, with hyphens>`. Its JSON body has that
  method's arguments by name, and `why` and `by`; a login's name takes the place of `by`. The answer
  is what the method returns.
- A read is `GET /api/<the method>`, with its arguments by name in the query string.
- A failure is `{"error": "…"}` with a status of 400 or over.

No script or style may be inline, not even a `style` attribute: the browser is told to refuse them.
"""
