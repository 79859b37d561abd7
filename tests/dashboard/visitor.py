"""A visitor who speaks to the server as the page does, without a browser. The load benchmark uses it too."""

import json

import requests


class Visitor:
    def __init__(self, address):
        self.address, self.session = address.rstrip("/") + "/", requests.Session()
        self.session.trust_env = False
        self.get("")
        callbacks = self.get("_dash-dependencies").json()
        self.callbacks = {c["inputs"][0]["id"]: c for c in callbacks if c["inputs"][0]["property"] == "request"}

    def get(self, path, **more):
        return self.session.get(self.address + path, timeout=120, **more)

    def post(self, path, **more):
        return self.session.post(self.address + path, timeout=120, **more)

    def upload(self, content, name="table.csv", **headers):
        return self.post("upload", data=content, headers={"X-File-Name": name, **headers})

    def command(self, name, value, choices):
        return self.post("command", json={"name": name, "value": value, "choices": choices}).json()

    def open(self, content, name="table.csv"):
        """The choices that show a file."""
        return self.command("do.open", self.upload(content, name).json()["key"], {})["change"]

    def draw(self, choices, section="regression"):
        """All that a section sends, as text."""
        callback = self.callbacks[f"{section}-section"]
        outputs = [
            dict(zip(("id", "property"), name.split("."), strict=True))
            for name in callback["output"].strip(".").split("...")
        ]
        body = {
            "output": callback["output"],
            "outputs": outputs,
            "inputs": [callback["inputs"][0] | {"value": {"choices": choices}}],
            "state": [callback["state"][0] | {"value": None}],
            "changedPropIds": [f"{section}-section.request"],
        }
        answer = self.post("_dash-update-component", json=body)
        answer.raise_for_status()
        return json.dumps(answer.json()["response"], ensure_ascii=False)
