"""Playing at the table through its API."""

from functools import cache

from fastapi.testclient import TestClient

from warenv.table.app import make_app
from warenv.table.library import Library
from warenv.table.store import Store

PEOPLE = {"red_0": "human", "blue_0": "human"}
_library = cache(Library)


def client_of(folder):
    """A table that has just started."""
    return TestClient(make_app(_library(), Store(folder)), "http://127.0.0.1:8765")


def duel(red=("fighter",), blue=("archer", "cavalry"), **keys):
    battalions = [
        {"side": side, "faction": "mixed", "units": units, "at": [[x, y] for y in range(len(units))]}
        for side, units, x in (("red", red, 4), ("blue", blue, 5))
    ]
    return {"turn": "red", "map": {"width": 10, "height": 8}, "battalions": battalions} | keys


class Battle:
    def __init__(self, client, **settings):
        answer = client.post("/api/battles", json={"seed": 1} | settings)
        assert answer.status_code == 201, answer.text
        self.client, self.view = client, answer.json()
        self.path = f"/api/battles/{self.view['id']}"

    def get(self, end="", side=None):
        return self.client.get(f"{self.path}{end}", params=side and {"side": side})

    def post(self, end, status=200, side=None, **body):
        answer = self.client.post(f"{self.path}/{end}", json=body, params=side and {"side": side})
        assert answer.status_code == status, answer.text
        self.view = answer.json() if status == 200 else self.view
        return answer.json()

    def give(self, deed, status=200, **body):
        option = next(one for one in self.view["options"] if one["deed"].startswith(deed))
        return self.post("orders", status, actions=option["actions"], **body)
