"""Encrypts a value under a hash of the words that it answers: only someone who already knows them can read it."""

import os
from hashlib import sha256

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

NONCE_BYTES = 12


def seal(words: str, value: bytes) -> bytes:
    nonce = os.urandom(NONCE_BYTES)
    return nonce + _cipher(words).encrypt(nonce, value, None)


def unseal(words: str, sealed: bytes) -> bytes | None:
    """None if it was sealed under other words, or is damaged."""
    try:
        return _cipher(words).decrypt(sealed[:NONCE_BYTES], sealed[NONCE_BYTES:], None)
    except (InvalidTag, ValueError):
        return None


def _cipher(words: str) -> AESGCM:
    return AESGCM(sha256(f"cipher {words}".encode(errors="replace")).digest())
