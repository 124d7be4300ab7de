"""A game's side of the table's API, with nothing but the standard library. Start `warenv table` first.

python examples/table_client.py [http://127.0.0.1:8765/]
"""

import json
import sys
from urllib.request import ProxyHandler, Request, build_opener

TABLE = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8765/"


def post(path, **body):
    request = Request(f"{TABLE}api/{path}", json.dumps(body).encode(), {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(request) as answer:
        return json.load(answer)


# A game that keeps the position itself sends all of it, and gets a turn's orders.
position = {
    "turn": "red",
    "map": {"width": 12, "height": 8},
    "battalions": [
        {"side": "red", "faction": "elf", "units": ["archer", "cavalry"], "at": [[2, 3], [4, 5]], "hp": [60, 22]},
        {"side": "blue", "faction": "orc", "units": ["berserkers"], "at": [[7, 6]], "conditions": ["raging"]},
    ],
}
for order in post("advice", scenario=position, general="veteran:cautious")["orders"]:
    print(order["text"], [(step["kind"], step["square"]) for step in order["steps"]])

# Or the table keeps the battle and rolls the dice. This player attacks when it can, and otherwise stands still.
view = post("battles", scenario=position, seats={"red_0": "human", "blue_0": "veteran:easy"})
while view["result"] == "ongoing":
    option = max(view["options"], key=lambda option: option["chance"] or 0)
    view = post(f"battles/{view['id']}/orders", actions=option["actions"])
print(view["title"])
