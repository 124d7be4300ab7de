// Picks the screen from the address, so that a reload comes back to the same battle.
import { api, button, reporting, screen } from "./page.js";
import { showBattle } from "./battle.js";
import { showSetup } from "./setup.js";

async function showLobby() {
  const rows = (await api("battles")).map((battle) => make("li", {},
    make("a", { href: `#battle/${battle.id}` }, make("b", {}, battle.title), make("small", {}, [battle.state, battle.changed && new Date(battle.changed).toLocaleString()].filter(Boolean).join(" · "))),
    button("Delete", async () => {
      if (!confirm(`Delete "${battle.title}" for good?`)) return;
      await api(`battles/${battle.id}`, null, "DELETE");
      await showLobby();
    })));
  screen("Battles", [make("a", { href: "docs" }, "API")], make("section", { class: "lobby" },
    make("a", { href: "#new", class: "button main" }, "Set up a battle"),
    rows.length ? make("ul", {}, ...rows) : make("p", {}, "Every order is saved, and your battles will be listed here.")));
}

// A battle that cannot be opened leaves the list on the screen, where it can be deleted.
async function openBattle(id, side) {
  try {
    await showBattle(id, side);
  } catch (error) {
    await showLobby();
    history.replaceState(null, "", "#");
    throw error;
  }
}

const route = reporting(() => {
  const [place, id, side] = location.hash.slice(1).split("/");
  return place === "new" ? showSetup() : place === "battle" ? openBattle(id, side) : showLobby();
});
addEventListener("hashchange", route);
route();
