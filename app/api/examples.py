"""Makes the forms in `/docs` safe to send as they are filled in.

Left alone, Swagger UI fills a form with every field's default, and sending that resets them all.
"""

from typing import Any

Schema = dict[str, Any]


def make_safe(openapi: Schema) -> None:
    for path in openapi["paths"].values():
        for method, operation in path.items():
            if method == "get":
                continue
            for parameter in operation.get("parameters", ()):
                if parameter["in"] == "path":
                    _leave_blank(parameter)
            body = operation.get("requestBody", {})
            form = body.get("content", {}).get("application/json", {})
            if name := form.get("schema", {}).get("$ref", "").rpartition("/")[2]:
                schema = openapi["components"]["schemas"][name]
                form["example"] = {} if method == "patch" else _smallest_example(schema)
                body["description"] = _list_fields(schema, changing=method == "patch")


def _leave_blank(parameter: Schema) -> None:
    """Remove example ids, since home 1 is somebody's real home and must not be changed by accident."""
    if examples := parameter["schema"].pop("examples", None):
        parameter.setdefault("description", f"Which one, for example `{examples[0]}`")


def _smallest_example(schema: Schema) -> Any:
    """Return the schema's own example, or else only the fields that have one with something in it."""
    if "examples" in schema:
        return schema["examples"][0]
    return {
        name: option["examples"][0]
        for name, field in schema["properties"].items()
        for option in (*field.get("anyOf", ()), field)
        if option.get("examples", [None])[0]
    }


def _list_fields(schema: Schema, changing: bool) -> str:
    fields = ", ".join(f"`{name}`" for name in schema["properties"])
    advice = 'Give only what is to change, such as `{"name": "New name"}`. The rest stays as it is. '
    return f"{advice if changing else ''}The fields are {fields}. *Schema* describes them."
