"""What goes by plain HTTP: files, which a callback would hold whole in memory, and questions that redraw nothing."""

import re
from typing import Any
from urllib.parse import quote, unquote

from flask import Flask, Response, jsonify, request
from werkzeug.exceptions import ClientDisconnected, HTTPException

from regression_pca.dashboard.commands import obey
from regression_pca.dashboard.downloads import download
from regression_pca.dashboard.failures import explain
from regression_pca.dashboard.guard import visitor
from regression_pca.dashboard.store import Part
from regression_pca.dashboard.turns import Busy
from regression_pca.dashboard.widgets import matching_columns
from regression_pca.dashboard.workspace import Workspace
from regression_pca.errors import InputError


def register(server: Flask, workspace: Workspace) -> None:
    prefix = workspace.settings.prefix

    @server.post(f"{prefix}upload")
    def upload() -> Any:
        # Another site's form cannot send a header of its own choosing.
        name, size = request.headers.get("X-File-Name"), request.content_length
        if name is None:
            raise InputError("An upload needs the header X-File-Name.")
        request.max_content_length = workspace.settings.upload_bytes
        if (size or 0) > workspace.settings.upload_bytes:
            raise InputError(workspace.settings.too_large)
        shown = "".join(filter(str.isprintable, unquote(name))).replace("\\", "/").rpartition("/")[2][-120:]
        said = re.fullmatch(r"(\w{16,64}) ([0-9]{1,15})/([0-9]{1,15})", request.headers.get("X-File-Part", ""))
        part = Part(said[1], int(said[2]), int(said[3])) if said else None
        try:
            with workspace.turns.uploading(size or 0):
                return jsonify(key=workspace.store.add(visitor(), shown or "data", request.stream, size or 0, part))
        except ClientDisconnected:
            raise InputError("The upload was cut off.", "Choose the file again.") from None

    @server.post(f"{prefix}export")
    def export() -> Response:
        wanted = request.get_json()
        choices = workspace.choices(wanted.get("choices"))
        with workspace.reporting():
            file = download(workspace, choices, wanted)
        headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name, safe='')}"}
        response = Response(file.chunks, mimetype="application/octet-stream", headers=headers)
        response.call_on_close(workspace.turns.hand_over())
        return response

    @server.post(f"{prefix}command")
    def command() -> Response:
        return jsonify(obey(workspace, request.get_json()))

    @server.post(f"{prefix}columns")
    def columns() -> Response:
        asked = request.get_json()
        table = workspace.table(workspace.choices(asked.get("choices")))
        return jsonify(matching_columns(table, asked.get("search"), str(asked.get("text") or ""), asked.get("value")))

    @server.get("/health")
    def health() -> str:
        """Outside the prefix, so that one check serves every deployment."""
        return "OK"

    @server.get(f"{prefix}progress")
    def progress() -> Response:
        return jsonify(workspace.store.progress(visitor()))

    @server.errorhandler(Exception)
    def refuse(error: Exception) -> Any:
        if isinstance(error, HTTPException):
            return error
        status = 400 if isinstance(error, InputError) else 503 if isinstance(error, Busy) else 500
        return jsonify(error=str(explain(error))), status
