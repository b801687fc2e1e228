"""Self-signed certificates."""

import ipaddress
import ssl
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


def self_signed(folder, stem="site", *, days=2, passphrase=None, address="127.0.0.2"):
    """For the address and *.forms.localhost. Gives the files of the certificate and of its key."""
    key, until = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC) + timedelta(days=days)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, stem)])
    hosts = [x509.IPAddress(ipaddress.ip_address(address)), x509.DNSName("*.forms.localhost")]
    made = x509.CertificateBuilder(name, name, key.public_key(), 1, until - timedelta(days=9), until)
    signed = made.add_extension(x509.SubjectAlternativeName(hosts), False).sign(key, hashes.SHA256())
    lock = serialization.BestAvailableEncryption(passphrase) if passphrase else serialization.NoEncryption()
    cert_file, key_file = folder / f"{stem}.crt", folder / f"{stem}.key"
    cert_file.write_bytes(signed.public_bytes(serialization.Encoding.PEM))
    key_file.write_bytes(key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, lock))
    return cert_file, key_file


def secure(server, folder):
    """Makes a server from `http.server` speak HTTPS, before it starts. Gives its certificate's file."""
    cert, key = self_signed(folder, address=server.server_address[0])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(cert, key)
    server.socket = context.wrap_socket(server.socket, server_side=True)
    return cert
