"""A JSON schema as llama.cpp's grammar."""

from collections.abc import Mapping
from typing import Any

from llama_cpp.llama_grammar import SchemaConverter

# No raw control character, which JSON forbids, and no \u escape, which can spell half a letter.
CHARACTER = r'[^"\\\x00-\x1F] | "\\" ["\\/nt]'


class _Converter(SchemaConverter):  # type: ignore[misc]
    """The binding nests a bracket for each character of a text, and llama.cpp stops at 256."""

    def visit(self, schema: Mapping[str, Any], name: str) -> Any:
        if schema.get("type") != "string" or schema.keys() & {"enum", "const"}:
            return super().visit(schema, name)
        character = self._add_rule("character", CHARACTER)
        lengths = f"{{{schema.get('minLength', 0)},{schema.get('maxLength', '')}}}"
        return self._add_rule(name or "root", rf'"\"" {character}{lengths} "\"" space')


def grammar_for(schema: Mapping[str, Any]) -> str:
    converter = _Converter(prop_order={}, allow_fetch=False, dotall=False, raw_pattern=False)
    converter.visit(schema, "")
    return str(converter.format_grammar())
