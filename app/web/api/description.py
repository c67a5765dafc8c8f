"""The API's OpenAPI 3.1 description."""

from importlib.metadata import version
from typing import Any

from msgspec.json import schema_components

from framekb.web.api.catalogue import OPERATIONS
from framekb.web.api.operations import Operation
from framekb.web.failures import Failure

Json = dict[str, Any]

FAILURES = {
    "400": "An argument is wrong, or the decision cannot be made",
    "401": "The login is missing or wrong",
    "403": "The desk is read-only, or another site's page is asking",
    "404": "A name or an id stands for nothing, or a name for several entities",
    "413": "The body is too large",
    "415": "The body is not application/json",
    "421": "The desk is not known by the name in the Host header",
    "422": "A query was stopped at a limit",
    "429": "Too many logins have failed",
    "503": "The desk is busy, or cannot use its knowledge base",
}


def describe(*, has_login: bool) -> Json:
    types = [kind for own in OPERATIONS for kind in (own.arguments, *own.results)]
    (failure, *schemas), components = schema_components(
        [Failure, *types], ref_template="#/components/schemas/{name}"
    )
    paths, schema_of = {}, dict(zip(types, schemas, strict=True))
    for own in OPERATIONS:
        arguments = components.pop(own.arguments.__name__)
        results = [schema_of[kind] for kind in own.results]
        result = {"anyOf": results} if results[1:] else results[0]
        paths[own.path] = {own.method.lower(): _operation(own, arguments, result)}
    failures = "\n".join(f"- {status}: {meaning}" for status, meaning in FAILURES.items())
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "framekb",
            "version": version("framekb"),
            "description": "Read and correct a knowledge base. Offsets count code points.",
        },
        "paths": paths,
        "security": [{"login": []}] if has_login else [],
        "components": {
            "schemas": components,
            "responses": {"Failure": {"description": failures} | _content(failure)},
            "securitySchemes": {"login": {"type": "http", "scheme": "basic"}},
        },
    }


def _operation(own: Operation, arguments: Json, result: Json) -> Json:
    described: Json = {
        "operationId": own.name,
        "tags": [own.topic],
        "description": own.description,
        "responses": {
            "200": {"description": "The answer"} | _content(result),
            "default": {"$ref": "#/components/responses/Failure"},
        },
    }
    if own.method == "POST":
        return described | {"requestBody": {"required": True} | _content(arguments)}
    parameters = [
        {"name": name, "in": "query", "required": name in arguments["required"], "schema": schema}
        for name, schema in arguments["properties"].items()
    ]
    return described | {"parameters": parameters}


def _content(schema: Json) -> Json:
    return {"content": {"application/json": {"schema": schema}}}
