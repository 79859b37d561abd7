"""Who may talk to the server, and what its pages may load."""

import ipaddress
import secrets
from collections.abc import Sequence
from urllib.parse import urlsplit

from flask import Flask, Response, g, request

from regression_pca.dashboard.settings import MEGABYTE, Settings

COOKIE = "regression-pca-visitor"
MOST_REQUEST_BYTES = 8 * MEGABYTE  # for anything but an upload


def visitor() -> str:
    """A random name for this browser, which only its own cookie holds."""
    if "visitor" not in g:
        g.visitor = request.cookies.get(COOKIE) or secrets.token_urlsafe(24)
    return str(g.visitor)


def protect(server: Flask, settings: Settings, script_hashes: Sequence[str]) -> None:
    named = {host.strip().lower() for host in settings.hosts.split(",") if host.strip()}
    policy = (
        f"default-src 'self'; script-src 'self' {' '.join(script_hashes)}; style-src 'self' 'unsafe-inline'; "
        "img-src 'self' data: blob:; font-src 'self' data:; object-src 'none'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    )
    server.config["MAX_CONTENT_LENGTH"] = MOST_REQUEST_BYTES

    def check() -> Response | None:
        # Another site can point a name of its own at this machine, but not an IP address or localhost.
        host = _hostname(f"//{request.host}")
        if not (host in named or host == "localhost" or _is_address(host)):
            return _refusal("This server does not answer to that name. Add it to REGRESSION_PCA_HOSTS.")
        origin = request.headers.get("Origin")
        own = origin is None or origin.partition("://")[2] in (request.host, *named)
        following_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
        if not following_link and (not own or request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")):
            return _refusal("This server does not answer other sites.")
        return None

    server.before_request_funcs.setdefault(None, []).insert(0, check)

    @server.after_request
    def seal(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = policy
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        response.headers["Cross-Origin-Resource-Policy"] = "same-origin"
        if COOKIE not in request.cookies and ("visitor" in g or response.mimetype == "text/html"):
            secure = request.is_secure or request.headers.get("X-Forwarded-Proto") == "https"
            response.set_cookie(COOKIE, visitor(), path=settings.prefix, httponly=True, samesite="Lax", secure=secure)
        return response


def _hostname(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def _is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def _refusal(text: str) -> Response:
    return Response(text, 403, mimetype="text/plain")
