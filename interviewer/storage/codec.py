"""How a payload is kept: as it is, or encrypted with the database's own key.

That key is random. It is stored wrapped by a key that scrypt derives from the operator's secret.
"""

import json
import os
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa

from interviewer.base.errors import StorageError

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

PLAIN, ENCRYPTED = "json", "aes-256-gcm"
SHORTEST_SECRET = 16

_NONCE = 12
_COST = 2**16
_DAMAGED = "This was written by a newer version of interviewer, or the database is damaged."

Place = tuple[Any, ...]
"""The values of a row's primary key. A payload is tied to its place, and cannot be moved to another."""


class Unreadable(StorageError):
    """One payload cannot be opened, though the key is right."""


class Codec:
    def __init__(self, key: bytes | None = None) -> None:
        self._cipher = _cipher(key) if key else None

    def seal(self, table: sa.Table, place: Place, data: bytes) -> dict[str, Any]:
        """The row's `codec` and `payload`."""
        if self._cipher is None:
            return {"codec": PLAIN, "payload": data}
        return {"codec": ENCRYPTED, "payload": _lock(self._cipher, data, _label(table, place))}

    def open(self, table: sa.Table, place: Place, codec: str, payload: bytes) -> bytes:
        if codec == PLAIN:
            return payload
        if codec == ENCRYPTED and self._cipher is None:
            raise StorageError("The database has been encrypted. Set INTERVIEWER_KEY_FILE, and start again.")
        data = _unlock(self._cipher, payload, _label(table, place)) if self._cipher and codec == ENCRYPTED else None
        if data is None:
            raise Unreadable(_DAMAGED)
        return data


def new_key(secret: str) -> tuple[Codec, str]:
    """A codec with a new key, and that key wrapped for storing."""
    if len(secret) < SHORTEST_SECRET:
        raise StorageError(f"The key is too short: it needs {SHORTEST_SECRET} characters or more.")
    key, salt = os.urandom(32), os.urandom(16)
    wrapped = _lock(_derived(secret, salt, _COST), key, b"key")
    return Codec(key), json.dumps({"salt": salt.hex(), "cost": _COST, "key": wrapped.hex()})


def unwrap(secret: str, wrapped: str) -> Codec | None:
    """None where the secret is wrong."""
    parts = json.loads(wrapped)
    key = _unlock(_derived(secret, bytes.fromhex(parts["salt"]), parts["cost"]), bytes.fromhex(parts["key"]), b"key")
    return Codec(key) if key else None


def _cipher(key: bytes) -> "AESGCM":
    from cryptography.hazmat.primitives.ciphers.aead import AESGCM

    return AESGCM(key)


def _derived(secret: str, salt: bytes, cost: int) -> "AESGCM":
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

    return _cipher(Scrypt(salt=salt, length=32, n=cost, r=8, p=1).derive(secret.encode("utf-8", "surrogateescape")))


def _label(table: sa.Table, place: Place) -> bytes:
    return "\0".join(map(str, (table.name, *place))).encode("utf-8")


def _lock(cipher: "AESGCM", data: bytes, label: bytes) -> bytes:
    nonce = os.urandom(_NONCE)
    return nonce + cipher.encrypt(nonce, data, label)


def _unlock(cipher: "AESGCM", payload: bytes, label: bytes) -> bytes | None:
    from cryptography.exceptions import InvalidTag

    try:
        return cipher.decrypt(payload[:_NONCE], payload[_NONCE:], label)
    except (InvalidTag, ValueError):
        return None
