// The screen that sets a battle up, starting from any scenario that the table offers.
import { Draft } from "./draft.js";
import { api, button, choice, field, number, screen, stageOf, tick } from "./page.js";

const BRUSHES = { Open: ".", Difficult: "~", Impassable: "#" };
const HINTS = {
  Move: "Click a unit, and then a square.",
  Remove: "Click a unit, a blockade or a trap to remove it.",
  Commander: "Click the unit that the commander starts with.",
  Objective: "Click a square to make it an objective, or to clear it.",
  ...Object.fromEntries(Object.keys(BRUSHES).map((name) => [name, "Click or drag to paint."])),
};
const TEMPERAMENTS = [["", "even"], "aggressive", "cautious", "cunning"];

export async function showSetup() {
  const shelf = await api("shelf");
  const [board, panel] = [new Board(), make("aside")];
  let [name, rules] = Object.entries(shelf.scenarios).find(([key]) => !["defence", "war"].includes(key));
  let [draft, tool, held, realDice] = [null, "Move", null, false];
  const armoury = () => shelf.rules[rules];

  async function load(nextName, nextRules) {
    try {
      draft = new Draft(await api("layout", { scenario: nextName, rules: nextRules }));
      [name, rules, tool, held] = [nextName, nextRules, "Move", null];
    } finally {
      if (draft) draw();
    }
  }

  // A tool is one of HINTS, or a battalion to add its chosen kind of unit to.
  function clicked(square) {
    if (!draft.has(square)) return;
    const { battalion, unit } = draft.unitAt(square);
    if (tool in BRUSHES) draft.paint(square, BRUSHES[tool]);
    else if (tool === "Objective") draft.toggleObjective(square);
    else if (unit && tool === "Remove") battalion.units.splice(battalion.units.indexOf(unit), 1);
    else if (tool === "Remove") draft.removeWork(square);
    else if (unit && tool === "Commander") {
      battalion.commander ??= {};
      for (const one of battalion.units) one.leads = one === unit;
    } else if (tool === "Move") {
      if (held && draft.isFree(square)) held.at = square;
      held = unit;
    } else if (tool.units && draft.isFree(square)) tool.units.push({ id: recruitOf(tool), at: square });
    draw();
  }

  function dragged(square) {
    if (!(tool in BRUSHES) || !draft.has(square)) return;
    draft.paint(square, BRUSHES[tool]);
    board.drawGround(draft.ground());
  }

  function recruitOf(battalion) {
    const open = armoury().factions[battalion.faction].units;
    return open.includes(battalion.recruit) ? battalion.recruit : open[0];
  }

  function battalionCard(battalion) {
    const { seat } = battalion;
    const { factions, units } = armoury();
    const set = (target, key) => (value) => ((target[key] = value), draw());
    const changeFaction = (key) => {
      battalion.faction = key;
      battalion.units = battalion.units.filter((unit) => factions[key].units.includes(unit.id));
      draw();
    };
    const recruits = factions[battalion.faction].units.map((id) => [id, `${units[id].name} (${units[id].hp} HP, AC ${units[id].ac})`]);
    const commander = battalion.commander;
    return make("fieldset", { class: battalion.side }, make("legend", {}, `${draft.agentOf(battalion)}: ${battalion.units.length} units`),
      make("div", { class: "row" },
        field("Faction", choice(Object.entries(factions).map(([key, one]) => [key, one.name]), battalion.faction, changeFaction)),
        field("Played by", choice([["human", "a player"], ...Object.keys(shelf.generals)], seat.general, set(seat, "general"))),
        shelf.generals[seat.general] && field("Difficulty", choice(["easy", "normal", "hard"], seat.difficulty, set(seat, "difficulty"))),
        shelf.generals[seat.general] && field("Temperament", choice(TEMPERAMENTS, seat.temperament, set(seat, "temperament"))),
        realDice && field("Initiative rolled", number(battalion.initiative, 1, 100, (value) => (battalion.initiative = value)))),
      make("div", { class: "row" },
        field("Unit", choice(recruits, recruitOf(battalion), (id) => ((battalion.recruit = id), (tool = battalion), draw()))),
        button("Place", () => ((tool = battalion), draw()), { "aria-pressed": String(tool === battalion) })),
      make("div", { class: "row" },
        field("Commander", tick(Boolean(commander), (on) => set(battalion, "commander")(on ? {} : null))),
        commander && field("War background", tick(Boolean(commander.war_background), set(commander, "war_background"))),
        ...(commander ? [["hp", "HP", 10000], ["ac", "AC", 100]] : []).map(([key, label, most]) =>
          field(label, Object.assign(number(commander[key], 1, most, (value) => (commander[key] = value ?? undefined)), { placeholder: "usual" }))),
        button("Disband", () => ((draft.battalions = draft.battalions.filter((one) => one !== battalion)), (tool = "Move"), draw()))));
  }

  function addBattalion(side) {
    const seat = { general: "veteran", difficulty: "hard", temperament: "" };
    draft.battalions.push(tool = { side, faction: Object.keys(armoury().factions)[0], commander: {}, seat, units: [] });
    draw();
  }

  async function start() {
    const empty = draft.battalions.find((one) => !one.units.length);
    if (empty) throw new Error(`${draft.agentOf(empty)} has no units; place some, or disband it`);
    const general = ({ general, difficulty, temperament }) =>
      [general, ...(shelf.generals[general] ? [difficulty !== "hard" && difficulty, temperament] : [])].filter(Boolean).join(":");
    const seats = Object.fromEntries(draft.battalions.map((one) => [draft.agentOf(one), general(one.seat)]));
    const view = await api("battles", { scenario: draft.scenario(armoury()), rules, seats, real_dice: realDice });
    location.hash = `battle/${view.id}`;
  }

  function draw() {
    const { rest, rows } = draft;
    const side = (size) => Math.min(Math.max(size ?? 1, 1), 128);
    board.drawGround(draft.ground());
    board.drawTokens(draft.battalions.flatMap((battalion) => battalion.units.map((unit, place) => ({
      key: `${draft.agentOf(battalion)} ${place}`, x: unit.at[0], y: unit.at[1], side: SIDES.indexOf(battalion.side),
      sign: armoury().units[unit.id].sign, caption: `${draft.agentOf(battalion)} ${armoury().units[unit.id].name}`,
      health: (unit.hp ?? Infinity) < armoury().units[unit.id].hp ? unit.hp / armoury().units[unit.id].hp : 1,
      starred: battalion.commander && (battalion.units.some((one) => one.leads) ? unit.leads : place === 0), active: unit === held,
      colour: Object.keys(armoury().factions).indexOf(battalion.faction), badge: draft.battalions.length > 2 ? draft.agentOf(battalion).split("_")[1] : "",
    }))).concat(draft.works().filter((work) => work.kind === "blockade").map(({ at: [x, y] }) => ({ key: `${x} ${y}`, x, y, caption: "Blockade", health: 1 }))));
    board.svg.classList.toggle("painting", tool in BRUSHES);
    panel.replaceChildren(
      make("div", { class: "row" },
        field("Scenario", choice(Object.keys(shelf.scenarios), name, (next) => load(next, shelf.scenarios[next]))),
        field("Rules", choice(Object.keys(shelf.rules), rules, (next) => load(name, next))),
        button("Draw again", () => load(name, rules))),
      make("div", { class: "row tools" }, ...Object.keys(HINTS).map((one) => button(one, () => ((tool = one), (held = null), draw()), { "aria-pressed": String(tool === one) }))),
      make("p", { class: "hint" }, tool.units ? `Click squares to place ${armoury().units[recruitOf(tool)].name} for ${draft.agentOf(tool)}.` : HINTS[tool]),
      ...draft.battalions.map(battalionCard),
      make("div", { class: "row" }, ...SIDES.map((one) => button(`Add a ${one} battalion`, () => addBattalion(one)))),
      make("fieldset", {}, make("legend", {}, "The field"),
        make("div", { class: "row" },
          field("Width", number(rows[0].length, 1, 128, (width) => (draft.resize(side(width), rows.length), draw()))),
          field("Height", number(rows.length, 1, 128, (height) => (draft.resize(rows[0].length, side(height)), draw()))),
          field("Rounds", number(rest.round_limit, 1, 1000, (value) => (rest.round_limit = value))),
          field("Defender", choice([["", "nobody"], ...SIDES], rest.defender ?? "", (value) => ((rest.defender = value || null), draw()))),
          rest.defender && field("Time to prepare", number(rest.prep_time, 0, 250, (value) => (rest.prep_time = value ?? 0)))),
        make("div", { class: "row" },
          field("Each side deploys for itself", tick(rest.deploy, (on) => (rest.deploy = on))),
          field("We roll real dice", tick(realDice, (on) => ((realDice = on), draw()))))));
  }

  await load(name, rules);
  screen("Set up a battle", [button("Start the battle", start, { class: "main" })], make("div", { class: "table" }, stageOf(board, clicked, dragged), panel));
}
