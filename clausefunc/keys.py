"""Short names for settings and data, by which a later run knows that work is still valid."""

import hashlib


def key_of(*inputs: object) -> str:
    return hashlib.sha256(repr(inputs).encode()).hexdigest()[:16]
