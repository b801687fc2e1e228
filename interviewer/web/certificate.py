"""Checks a TLS certificate and its key. OpenSSL's own errors name neither the file nor the cause."""

import ssl
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from interviewer.base.errors import InterviewerError


@dataclass(frozen=True)
class Certificate:
    file: Path
    key_file: Path
    leaf: x509.Certificate

    @classmethod
    def read(cls, file: Path, key_file: Path | None) -> "Certificate":
        """Without a `key_file`, the key is looked for in the certificate's file."""
        file = file.expanduser()
        key_file = key_file.expanduser() if key_file else file
        try:
            leaf = x509.load_pem_x509_certificates(_content(file, "certificate"))[0]
        except ValueError:
            raise InterviewerError(f"{file} holds no certificate in PEM form (BEGIN CERTIFICATE).") from None
        try:
            key = load_pem_private_key(_content(key_file, "key"), None)
        except TypeError:
            raise InterviewerError(
                f"The key in {key_file} has a passphrase. `openssl pkey` writes a copy without one."
            ) from None
        except (ValueError, UnsupportedAlgorithm):
            raise InterviewerError(f"{key_file} holds no private key in PEM form. Name one with --key.") from None
        if key.public_key() != leaf.public_key():
            raise InterviewerError(f"The key in {key_file} does not belong to the first certificate in {file}.")
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(file, key_file)
        except ssl.SSLError as error:
            raise InterviewerError(f"OpenSSL refuses {file} with {key_file}: {error.reason or error}.") from None
        return cls(file, key_file, leaf)

    def warnings(self, host: str) -> list[str]:
        """Why a browser would refuse it at this host, even where it trusts the signer."""
        found = []
        start, end = self.leaf.not_valid_before_utc, self.leaf.not_valid_after_utc
        if not start <= datetime.now(UTC) <= end:
            found.append(f"The certificate is valid only from {start:%Y-%m-%d} to {end:%Y-%m-%d}.")
        names = self._names()
        if host not in names and f"*.{host.partition('.')[2]}" not in names:
            found.append(
                f"The certificate names {', '.join(names) or 'no host'}, so browsers will refuse it at {host}. "
                "--public-url sets the name in links."
            )
        return found

    def _names(self) -> list[str]:
        try:
            names = self.leaf.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
        except x509.ExtensionNotFound:
            return []
        return [str(name.value).lower() for name in names if isinstance(name, x509.DNSName | x509.IPAddress)]


def _content(file: Path, kind: str) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise InterviewerError(f"The {kind} file {file} cannot be read: {error.strerror}.") from None
