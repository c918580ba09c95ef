"""Finds the running server, and calls its API as the admin."""

from dataclasses import dataclass
from typing import Any

import requests

from app.admin import address
from app.settings import Settings

TIMEOUT_S = 20.0
HEALTH_TIMEOUT_S = 5.0


class AdminError(Exception):
    """A command cannot go on. The message names the cause and holds no secret."""


@dataclass(frozen=True)
class FoundServer:
    url: str
    loopback_only: bool
    health: dict[str, Any]


def find_server(settings: Settings, given: str | None) -> FoundServer | None:
    """Find the running server, or None. It asks without the token, which is for Hearthwatch alone."""
    listening = given or address.last_known(settings.data_dir)
    if not listening:
        return None
    url = address.from_here(listening)
    if not url.startswith(("http://", "https://")) or "@" in url:
        raise AdminError("--server must be an address such as http://127.0.0.1:8000")
    try:
        health = _request("GET", f"{url}/healthz", timeout=HEALTH_TIMEOUT_S).json()
    except requests.Timeout:
        raise AdminError(f"the server at {url} did not answer in {HEALTH_TIMEOUT_S:g} s") from None
    except requests.exceptions.SSLError:
        raise AdminError(f"the certificate of {url} is not trusted") from None
    except requests.RequestException:
        health = None
    if isinstance(health, dict) and health.keys() >= {"status", "problems", "sms"}:
        return FoundServer(url, not given and address.is_loopback(listening), health)
    if given:
        raise AdminError(f"no Hearthwatch server answers at {url}")
    return None


def admin_token(settings: Settings) -> str:
    if settings.admin_token:
        return settings.admin_token.get_secret_value()
    file = settings.data_dir / "admin-token"
    if not file.exists() or not (tokens := file.read_text().split()):
        raise AdminError(f"there is no admin token in {file}. Set HEARTHWATCH_ADMIN_TOKEN to the server's")
    return tokens[0]


@dataclass(frozen=True, repr=False)
class Client:
    url: str
    token: str

    def call(self, method: str, path: str, body: object = None, **query: Any) -> Any:
        return self._send(method, path, json=body, params=query, timeout=TIMEOUT_S)

    def upload(self, path: str, content: bytes, timeout: float) -> Any:
        return self._send("POST", path, data=content, timeout=timeout)

    def download(self, path: str, timeout: float, **query: Any) -> bytes:
        return bytes(self._send("GET", path, raw=True, params=query, timeout=timeout))

    def _send(self, method: str, path: str, raw: bool = False, **options: Any) -> Any:
        headers = {"Authorization": f"Bearer {self.token}".encode()}
        try:
            response = _request(method, f"{self.url}/v1{path}", headers=headers, **options)
            if response.status_code == 401:
                raise AdminError(
                    f"the server at {self.url} refused the admin token. "
                    "Use its HEARTHWATCH_DATA_DIR or its HEARTHWATCH_ADMIN_TOKEN"
                )
            if raw and response.ok:
                return response.content
            answer: Any = response.json() if response.status_code != 204 else None
        except requests.RequestException as error:
            raise AdminError(f"the server gave no usable answer ({type(error).__name__})") from None
        if not response.ok:
            raise AdminError(str(answer["detail"]).rstrip("."))
        return answer

    def items(self, path: str) -> list[Any]:
        page = self.call("GET", path, limit=1000)
        items = list(page["items"])
        while page["next"]:
            page = self.call("GET", path, limit=1000, cursor=page["next"])
            items += page["items"]
        return items


def _request(method: str, url: str, **options: Any) -> requests.Response:
    with requests.Session() as session:
        session.trust_env = False  # The admin token must not go to a proxy named in the environment.
        return session.request(method, url, allow_redirects=False, **options)
