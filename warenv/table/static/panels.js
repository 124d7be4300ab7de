// The parts of the battle screen. Each turns some of a view into elements.
import { button, dialog, field, number, parseSquare, sameSquare, squareName, tick } from "./page.js";

const ON_THE_BOARD = { move: "a green square to move", place: "a green square", attack: "a target to attack it", select: "another unit to have it act first" };
const percent = (chance) => `${Math.min(Math.max(Math.round(100 * chance), 1), 99)}%`;
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const sideOf = (agent) => agent?.split("_")[0] ?? "neutral";

export function marksOf(options) {
  const aimed = options.filter((option) => option.square && option.kind !== "select");
  return [...Map.groupBy(aimed, (option) => String(option.square)).values()].map(([option]) => {
    const [x, y] = option.square;
    return make("g", { class: `mark ${option.kind}`, transform: `translate(${x} ${y})` },
      make("title", {}, `${capital(option.deed)} ${option.odds}`),
      make("rect", { x: 0.03, y: 0.03, width: 0.94, height: 0.94, rx: 0.15 }),
      option.chance === null ? null : make("text", { x: 0.5, y: 0.73 }, percent(option.chance)));
  });
}

export function optionsOf(options, aimedAt, give) {
  const listed = options.filter((option) => aimedAt ? sameSquare(option.square, aimedAt) : !["move", "place", "select"].includes(option.kind));
  const rank = (option) => ({ pass: 0, attack: 2, concede: 3 })[option.kind] ?? 1;
  const hints = Object.keys(ON_THE_BOARD).filter((kind) => options.some((option) => option.kind === kind && option.square));
  return [
    make("p", { class: "hint" }, hints.length ? `Click ${hints.map((kind) => ON_THE_BOARD[kind]).join(", or ")}.` : ""),
    make("div", { class: "choices" }, ...listed.toSorted((one, other) => rank(one) - rank(other)).map((option) =>
      button([option.deed === "hold" ? "Done" : capital(option.deed), make("small", {}, option.odds)], () => give(option), { class: option.kind }))),
  ];
}

export const isBegun = (wanted) => Boolean(wanted?.so_far.length || wanted?.rolls.length);

export function rollOf(wanted, roll, cancel) {
  const input = Object.assign(number("", wanted.low, wanted.high), { required: true });
  const enter = button("Enter", () => input.reportValidity() && roll(Number(input.value)), { class: "main" });
  input.addEventListener("keydown", (event) => event.key === "Enter" && enter.click());
  const outcomes = wanted.if_low ? [`On ${wanted.low}: ${wanted.if_low}`, `On ${wanted.high}: ${wanted.if_high}`] : [];
  return [
    make("h2", {}, wanted.order || "A roll is needed"), listOf(wanted.so_far),
    make("div", { class: "row" }, field(`Roll ${wanted.dice}, without any bonus`, input), enter, button("Roll for me", () => roll(null)), !isBegun(wanted) && button("Cancel", cancel)),
    listOf(outcomes, "hint"),
  ];
}

function chanceText({ win_chance: chance, low, high, playouts: { generals, wins, draws, losses, caveat } }) {
  const finished = wins + draws + losses;
  if (!finished) return "The battle is too long to play out for a chance of winning.";
  const interval = `${Math.floor(100 * low)}% to ${Math.ceil(100 * high)}%`;
  return `Chance of winning: ${Math.round(100 * chance)}% (${interval}), from ${finished} playouts of ${generals.red} against ${generals.blue}. A draw counts as half. ${caveat}`;
}

// The plan shows at once. The chance is a promise, and fills in its own line when it comes.
export function adviceOf(plan, chance) {
  const note = (order) => order.depends_on.length ? make("small", {}, `Depends on a roll (order ${order.depends_on.join(", ")}). If not: ${order.otherwise}`) : null;
  const line = make("p", { class: "hint chance" }, "Playing the battle out…");
  chance.then(chanceText, (error) => error.message).then((text) => (line.textContent = text));
  return make("div", { class: "advice" }, make("b", {}, `${plan.general} would play:`),
    make("ol", {}, ...plan.orders.map((order) => make("li", {}, order.text, note(order)))), line);
}

export function bannersOf(view) {
  return view.banners.map(({ agent, faction, colour, initiative }) => make("span", { class: `banner ${sideOf(agent)}${agent === view.to_act ? " acting" : ""}` },
    make("i", { class: `flag faction-${colour % FACTION_COLOURS}` }), make("b", {}, `${agent} ${faction}`),
    make("small", {}, `${view.seats[agent] === "human" ? "a player" : view.seats[agent]}${initiative ? ` · initiative ${initiative}` : ""}`)));
}

function askCorrection(piece, conditions, correct) {
  const hp = Object.assign(number(piece.hp, 0, piece.full_hp), { required: true });
  const square = make("input", { value: squareName(piece.square), disabled: (piece.place !== "field" || !piece.agent) && "" });
  const ticks = (piece.agent ? conditions : []).map((name) => [name, tick(piece.conditions.includes(name))]);
  dialog(`Correct the ${piece.name}`,
    [make("div", { class: "row" }, field("Hit points", hp), field("Square", square)), make("div", { class: "row" }, ...ticks.map(([name, box]) => field(name, box)))],
    () => correct({ piece: piece.key, hp: Number(hp.value), square: parseSquare(square.value), conditions: ticks.filter(([, box]) => box.checked).map(([name]) => name) }));
}

export function askDuel(heroes, settle) {
  const inputs = heroes.map((hero) => Object.assign(number(hero.hp, 0, hero.full_hp), { required: true }));
  dialog("The Battle of Heroes", [make("p", { class: "hint" }, "The hit points that each has left, and 0 for one who fell."),
    ...heroes.map((hero, place) => field(`${hero.agent} ${hero.name}`, inputs[place]))],
  () => settle(Object.fromEntries(heroes.map((hero, place) => [hero.key, Number(inputs[place].value)]))));
}

export function rosterOf(view, conditions, correct) {
  return view.pieces.map((piece) => {
    const gone = ["fled", "destroyed"].includes(piece.place);
    const where = gone || piece.place === "duelling" ? piece.place : squareName(piece.square);
    const fixed = gone || !view.may_correct || !view.correctable.includes(piece.key);
    return button([
      make("i", { class: `chip ${sideOf(piece.agent)}` }, piece.place === "hosted" ? "◆" : piece.sign),
      make("span", {}, piece.name, make("small", {}, [view.banners.length > 2 && piece.agent, where, `AC ${piece.ac}`].filter(Boolean).join(" · "), make("em", {}, piece.conditions.join(", ")))),
      make("span", { class: "hp" }, `${piece.hp}/${piece.full_hp}`, make("meter", { max: piece.full_hp, value: piece.hp })),
    ], () => askCorrection(piece, conditions, correct), { class: gone ? "gone" : false, disabled: fixed && "", title: !fixed && "Correct" });
  });
}
