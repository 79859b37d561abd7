"""Running the dashboard on one's own machine."""

import errno
import logging
import socket
import threading
import webbrowser
from dataclasses import replace
from pathlib import Path

import waitress

from regression_pca.dashboard.app import create_app
from regression_pca.dashboard.settings import MEGABYTE, Settings
from regression_pca.errors import InputError

PORT = 8050


def serve(file: Path | None, host: str, port: int | None, open_browser: bool) -> None:
    settings = Settings.from_environment()
    app = create_app(replace(settings, hosts=f"{settings.hosts},{host}"), file)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server = waitress.create_server(
        app.server,
        sockets=[listener := _listen(host, port)],
        threads=8,
        max_request_body_size=settings.upload_bytes + 1,  # it refuses a body of this size or more
        recv_bytes=MEGABYTE,
        ident=None,
    )
    reached = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if ":" in host else host)
    address = f"http://{reached}:{listener.getsockname()[1]}{settings.prefix}"
    print(f"Regression & PCA is at {address} (Ctrl+C stops it)", flush=True)
    if open_browser:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    server.run()


def _listen(host: str, port: int | None) -> socket.socket:
    """Unless a port was asked for, the first free one from 8050."""
    for candidate in range(PORT, PORT + 20) if port is None else [port]:
        try:
            return socket.create_server((host, candidate), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
        except OSError as error:
            failure = error
            if error.errno != errno.EADDRINUSE:
                break
    raise InputError(f"The server cannot listen on {host}:{candidate}: {failure.strerror}.", "Try another --port.")
