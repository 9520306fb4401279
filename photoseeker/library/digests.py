"""Keys that stand for words or paths without holding them. Stored libraries depend on these."""

import hashlib
import json


def digest(*parts: object) -> str:
    """Of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]
