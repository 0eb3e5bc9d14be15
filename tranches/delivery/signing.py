"""The Ed25519 signature on a manifest. The manifest holds every file's hash, so it covers the whole tranche."""

import json
from pathlib import Path

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from tranches.manifest import NAME, Manifest, Signature, read_manifest


def public_key(seed: bytes) -> str:
    return Ed25519PrivateKey.from_private_bytes(seed).public_key().public_bytes_raw().hex()


def sign_manifest(folder: Path, seed: bytes) -> None:
    manifest = read_manifest(folder)
    signed = Ed25519PrivateKey.from_private_bytes(seed).sign(_message(manifest.model_dump()))
    signature = Signature(public_key=public_key(seed), r=signed[:32].hex(), s=signed[32:].hex())
    manifest.model_copy(update={"signature": signature}).write(folder)


def signature_problem(written: bytes, trusted_key: str | None) -> str | None:
    """Without a trusted key, a signature can show only that the manifest is as its own signer left it."""
    manifest = Manifest.model_validate_json(written)
    if (signature := manifest.signature) is None:
        return f"{NAME}: not signed" if trusted_key or manifest.status == "released" else None
    if trusted_key not in (None, signature.public_key):
        return f"{NAME}: signed with another key"
    try:
        key = Ed25519PublicKey.from_public_bytes(bytes.fromhex(signature.public_key))
        key.verify(bytes.fromhex(signature.r + signature.s), _message(json.loads(written)))
    except (InvalidSignature, ValueError):
        return f"{NAME}: changed after it was signed"
    return None


def _message(fields: dict[str, object]) -> bytes:
    unsigned = {name: value for name, value in fields.items() if name != "signature"}
    return json.dumps(unsigned, sort_keys=True, separators=(",", ":")).encode()
