// The screen of a battle: it posts what was clicked, and shows the view that comes back.
import { api, button, isSecondClick, reporting, sameSquare, screen, stageOf } from "./page.js";
import { adviceOf, askDuel, bannersOf, isBegun, marksOf, optionsOf, rollOf, rosterOf } from "./panels.js";

const STEP_MS = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 380;
const POLL_MS = 1000;
const RESULTS = { red_wins: "Red wins", blue_wins: "Blue wins", draw: "A draw" };
// What the server keeps of a view. A first roll that is only being asked for is this window's alone.
const stateOf = (view) => JSON.stringify([view.moment, view.may_undo, isBegun(view.wanted) && view.wanted.rolls]);
const pause = (ms) => new Promise((done) => setTimeout(done, ms));

export async function showBattle(id, side) {
  const path = (end) => `battles/${encodeURIComponent(id)}${end}${side ? `?side=${encodeURIComponent(side)}` : ""}`;
  const [{ conditions }, first] = await Promise.all([api("shelf"), api(path(""))]);
  const board = new Board();
  const [notices, banners, orders, roster, log] = ["notices", "banners", "orders", "roster", "journal"].map((name) => make("div", { class: name }));
  const undo = button("Undo", () => ((watching = false), send("/undo")));
  const table = make("div", { class: "table" }, stageOf(board, clicked), make("aside", {}, notices, banners, orders, log, roster));
  let [view, aimedAt, advice, watching] = [first, null, null, false];
  notices.setAttribute("role", "status");

  const isBusy = () => table.getAttribute("aria-busy") === "true";
  const generalToAct = () => view.to_act && view.seats[view.to_act] !== "human";

  async function send(end, body = {}) {
    if (isBusy()) return;
    table.setAttribute("aria-busy", true);
    try {
      const next = await api(path(end), { ...body, moment: view.moment }).catch(async (error) => {
        await catchUp();
        throw error;
      });
      await animate(next.steps);
      show(next);
    } finally {
      table.setAttribute("aria-busy", false);
    }
    if (watching && generalToAct() && !view.wanted && table.isConnected) setTimeout(reporting(() => watching && send("/general")), STEP_MS);
  }

  async function animate(steps) {
    let before = view.tokens;
    if (STEP_MS && steps.length > 1) orders.replaceChildren(make("h2", {}, "Playing…"));
    for (const step of STEP_MS ? steps.slice(0, -1) : []) {
      board.layers.marks.replaceChildren();
      board.drawTokens(step.tokens, before);
      log.firstChild.prepend(...listOf(step.log.toReversed()).children);
      before = step.tokens;
      await pause(Math.min(STEP_MS, 6000 / steps.length));
    }
  }

  function give(option) {
    if (option.kind !== "concede" || confirm("Give the battle up?")) return send("/orders", { actions: option.actions });
  }

  function clicked(square, event) {
    if (isSecondClick(event)) return;
    const there = view.wanted || isBusy() ? [] : view.options.filter((option) => sameSquare(option.square, square));
    if (there.length === 1 && there[0].kind !== "other" && there[0].kind !== "ability") return give(there[0]);
    aimedAt = there.length ? square : null;
    drawOrders();
  }

  function question() {
    const roll = (value) => {
      const [{ actions }, rolls] = [view.wanted, [...view.wanted.rolls, value]];
      return generalToAct() ? send("/general", { rolls }) : send("/orders", { actions, rolls });
    };
    const cancel = () => ((watching = false), show({ ...view, wanted: null }));
    if (view.wanted) return rollOf(view.wanted, roll, cancel);
    if (view.result !== "ongoing") return [make("h2", { class: "result" }, RESULTS[view.result])];
    if (generalToAct()) {
      const watch = () => ((watching = !watching), drawOrders(), watching && send("/general"));
      return [make("h2", {}, `${view.to_act}: ${view.seats[view.to_act]}`), make("div", { class: "row" },
        button("Play its turn", () => send("/general"), { class: "main" }), view.side && view.real_dice ? null : button(watching ? "Pause" : "Watch", watch))];
    }
    if (!view.options.length) return [make("h2", {}, `Waiting for ${view.to_act}`)];
    return [make("h2", {}, view.prompt), ...optionsOf(view.options, aimedAt, give)];
  }

  function drawOrders() {
    const heroes = view.pieces.filter((piece) => piece.duel !== null);
    const duels = view.wanted || !view.may_correct ? [] : [...Map.groupBy(heroes, (piece) => piece.duel).values()];
    orders.replaceChildren(...question(),
      ...duels.filter((duel) => duel.every((hero) => view.correctable.includes(hero.key))).map((duel) =>
        button("Enter the result of the Battle of Heroes", () => askDuel(duel, (hp) => send("/duel", { hp })))),
      ...(advice ? [advice] : []));
  }

  function show(next) {
    [view, aimedAt, advice] = [next, null, null];
    board.drawGround(view.ground);
    board.drawTokens(view.tokens);
    board.layers.marks.replaceChildren(...(view.wanted ? [] : marksOf(view.options)));
    document.querySelector("h1").textContent = view.title;
    undo.disabled = !view.may_undo;
    notices.replaceChildren(...[...view.notices, view.undone && `Undone: ${view.undone}`].filter(Boolean).map((text) => make("p", {}, text)));
    banners.replaceChildren(...bannersOf(view));
    roster.replaceChildren(...rosterOf(view, conditions, (change) => send("/corrections", change)));
    log.replaceChildren(listOf(view.log.toReversed()));
    drawOrders();
    orders.querySelector("input")?.focus();
  }

  // Shows what another window has done. An answer that this window has overtaken meanwhile is dropped.
  async function catchUp() {
    const shown = view;
    const next = await api(path("")).catch(() => shown);
    if (table.isConnected && view === shown && stateOf(next) !== stateOf(shown)) show(next);
  }

  // An open dialog holds the values of its own moment, and must be refused if that has passed.
  async function poll() {
    while (table.isConnected) {
      await pause(POLL_MS);
      if (!isBusy() && !document.querySelector("dialog[open]")) await catchUp();
    }
  }

  async function askAdvice() {
    const [asked, plan] = [view, await api(path("/plan"))];
    if (asked !== view) return;
    advice = adviceOf(plan, api(path("/chance")));
    drawOrders();
  }

  async function download(end, name) {
    const href = URL.createObjectURL(new Blob([JSON.stringify(await api(path(end)))], { type: "application/json" }));
    make("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  }

  screen("", [
    undo,
    button("Advice", askAdvice),
    make("a", { class: "button", href: `api/${path("/replay.html")}`, target: "_blank" }, "Replay"),
    button("Save replay", () => download("/replay", "replay.json")),
    button("Save battle", () => download("/saved", "battle.json")),
  ], table);
  show(first);
  poll();
}
