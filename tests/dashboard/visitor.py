"""A visitor who speaks to the server as the page does, without a browser. The load benchmark uses it too."""

import json

import requests


class Visitor:
    def __init__(self, address):
        self.address, self.session = address.rstrip("/") + "/", requests.Session()
        self.session.trust_env = False
        self.get("")
        self.callbacks = {
            c["inputs"][0]["id"]: c for c in self.get("_dash-dependencies").json() if not c["clientside_function"]
        }

    def get(self, path, **more):
        return self.session.get(self.address + path, timeout=120, **more)

    def post(self, path, **more):
        return self.session.post(self.address + path, timeout=120, **more)

    def upload(self, content, name="table.csv", **headers):
        return self.post("upload", data=content, headers={"X-File-Name": name, **headers})

    def call(self, store, value, state=None):
        """The outputs of the callback that a store sets off."""
        callback = self.callbacks[store]
        outputs = [
            dict(zip(("id", "property"), name.split("."), strict=True))
            for name in callback["output"].strip(".").split("...")
        ]
        body = {
            "output": callback["output"],
            "outputs": outputs,
            "inputs": [callback["inputs"][0] | {"value": value}],
            "state": [callback["state"][0] | {"value": state}],
            "changedPropIds": [f"{store}.data"],
        }
        answer = self.post("_dash-update-component", json=body)
        answer.raise_for_status()
        return answer.json()["response"]

    def open(self, content, name="table.csv"):
        """The choices that show a file."""
        key = self.upload(content, name).json()["key"]
        return self.call("command", {"name": "do.open", "value": key, "choices": {}})["reply"]["data"]["change"]

    def draw(self, choices, section="regression"):
        """All that a section sends, as text."""
        return json.dumps(self.call(f"{section}-request", {"choices": choices}), ensure_ascii=False)
