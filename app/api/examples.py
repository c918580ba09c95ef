"""Makes the forms in `/docs` safe to send as they are filled in.

Left alone, Swagger UI fills a form with every field's default, and sending that resets them all.
"""

from typing import Any

Schema = dict[str, Any]

CIRCUIT = {"name": "Sockets", "kind": "circuit", "rated_current": 16, "nominal_voltage": 230}
CIRCUIT_READING = {"current": 0.5, "leakage": 0.8}
"""It goes to a real circuit, where a voltage that suits 230 V would be a fault at 120 V."""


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
    _add_circuit(openapi["paths"])


def _add_circuit(paths: Schema) -> None:
    node, reading = (
        paths[path]["post"]["requestBody"]["content"]["application/json"]
        for path in ("/v1/homes/{home_id}/nodes", "/v1/readings")
    )
    node["examples"] = {
        "room": {"summary": "A room", "value": node.pop("example")},
        "circuit": {"summary": "A circuit", "value": CIRCUIT},
    }
    summary = "A circuit; add its `voltage` and `cable_temperature` if it measures them"
    reading["examples"]["circuit"] = {"summary": summary, "value": CIRCUIT_READING}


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
