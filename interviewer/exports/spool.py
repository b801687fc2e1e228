"""Holds rows on disk until their columns are known."""

import marshal
import tempfile
from collections.abc import Iterator
from typing import Any

from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_BATCH = 100
_NONCE = 12


class Spool:
    """The file has no name and its key is in memory alone, so not even a crash leaves anyone's words behind."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        self._cipher = AESGCM(AESGCM.generate_key(256))
        self._waiting: list[Any] = []
        self._lengths: list[int] = []

    def add(self, entry: Any) -> None:
        """`entry` is made of built-in types. All are added before any is read."""
        self._waiting.append(entry)
        if len(self._waiting) == _BATCH:
            nonce = len(self._lengths).to_bytes(_NONCE)
            self._lengths.append(self._file.write(self._cipher.encrypt(nonce, marshal.dumps(self._waiting), None)))
            self._waiting = []

    def batches(self) -> Iterator[list[Any]]:
        position = 0
        for number, length in enumerate(self._lengths):
            self._file.seek(position)
            position += length
            yield marshal.loads(self._cipher.decrypt(number.to_bytes(_NONCE), self._file.read(length), None))
        if self._waiting:
            yield self._waiting

    def close(self) -> None:
        self._file.close()
