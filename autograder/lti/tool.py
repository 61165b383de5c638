"""This course as an LMS knows it: its addresses, and the key with which it signs."""

from functools import cache
from hashlib import sha256
from time import time
from typing import Any

import jwt
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from jwt.algorithms import RSAAlgorithm

from autograder.course import links
from autograder.course.course import Course
from autograder.errors import AutograderError
from autograder.lti.calls import is_local, origin
from autograder.record import lms

ALGORITHM = "RS256"


class Tool:
    def __init__(self, course: Course) -> None:
        self.course, self.record = course, course.record
        self.url = links.remembered_url(course) or links.remembered_url(course, "local")
        self.login_url, self.launch_url = f"{self.url}/lti/login", f"{self.url}/lti/launch"
        self.keys_url, self.choosing_url = f"{self.url}/lti/keys", f"{self.launch_url}?choose=1"

    @property
    def name(self) -> str:
        return f"{self.course.settings.title} (autograder)" if self.course.settings.title else "autograder"

    def is_safe(self, url: str) -> bool:
        """Only a trial on one computer may do without HTTPS."""
        return is_local(self.url) if is_local(url) else origin(url).startswith("https:")

    def checked(self, url: str) -> str:
        if not self.is_safe(url := url.strip()):
            raise AutograderError(
                f"{url[:200]!r} is no address of an LMS. Write it as https://lms.example.edu."
            )
        return url

    def sign(self, claims: dict[str, Any], seconds: int) -> str:
        key, public = _key_pair(self._private_key())
        times = {"iat": int(time()), "exp": int(time()) + seconds}
        return jwt.encode(claims | times, key, ALGORITHM, {"kid": public["kid"]})

    def public_keys(self) -> dict[str, Any]:
        return {"keys": [_key_pair(self._private_key())[1]]}

    def _private_key(self) -> str:
        if not lms.private_key(self.record):
            text = rsa.generate_private_key(65537, 2048).private_bytes(
                serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
            )
            with self.record.transaction():
                if not lms.private_key(self.record):
                    lms.set_private_key(self.record, text.decode())
        return lms.private_key(self.record)


@cache
def _key_pair(text: str) -> tuple[rsa.RSAPrivateKey, dict[str, Any]]:
    key = serialization.load_pem_private_key(text.encode(), None)
    assert isinstance(key, rsa.RSAPrivateKey)
    public = RSAAlgorithm.to_jwk(key.public_key(), as_dict=True)
    about = {
        "kty": "RSA",
        "alg": ALGORITHM,
        "use": "sig",
        "kid": sha256(public["n"].encode()).hexdigest()[:16],
    }
    return key, about | {"n": public["n"], "e": public["e"]}
