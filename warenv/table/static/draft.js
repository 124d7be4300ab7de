// A scenario while it is being set up. Each unit carries its own square, wounds and commander, so edits keep them together.
import { sameSquare } from "./page.js";

export class Draft {
  constructor({ map, battalions, ...rest }) {
    this.rest = rest;
    this.rows = map.rows.map((row) => [...row]);
    this.battalions = battalions.map((table) => ({
      side: table.side, faction: table.faction, initiative: table.initiative, commander: table.commander,
      seat: { general: table.side === "red" ? "human" : "veteran", difficulty: "hard", temperament: "" },
      units: table.units.map((id, place) => ({ id, at: table.at[place], hp: table.hp?.[place], conditions: table.conditions?.[place], leads: table.commander?.host === place })),
    }));
  }

  has([x, y]) {
    return this.rows[y]?.[x] !== undefined;
  }

  unitAt(square) {
    for (const battalion of this.battalions) {
      const unit = battalion.units.find((one) => sameSquare(one.at, square));
      if (unit) return { battalion, unit };
    }
    return {};
  }

  isFree([x, y]) {
    return this.rows[y][x] !== "#" && !this.unitAt([x, y]).unit && !this.works().some((work) => work.kind === "blockade" && sameSquare(work.at, [x, y]));
  }

  works() {
    return this.rest.defender ? this.rest.works.filter((work) => this.has(work.at) && this.rows[work.at[1]][work.at[0]] !== "#") : [];
  }

  removeWork(square) {
    this.rest.works = this.rest.works.filter((work) => !sameSquare(work.at, square));
  }

  paint(square, sign) {
    if (sign === "#" && this.unitAt(square).unit) return;
    this.rows[square[1]][square[0]] = sign;
    if (sign === "#") this.rest.objectives = this.rest.objectives.filter((one) => !sameSquare(one, square));
  }

  toggleObjective(square) {
    const others = this.rest.objectives.filter((one) => !sameSquare(one, square));
    const added = others.length === this.rest.objectives.length && this.rows[square[1]][square[0]] !== "#";
    this.rest.objectives = added ? [...others, square] : others;
  }

  // A unit that would fall off the edge goes to the nearest free square.
  resize(width, height) {
    this.rows = Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => this.rows[y]?.[x] ?? "."));
    this.rest.objectives = this.rest.objectives.filter((square) => this.has(square));
    for (const unit of this.battalions.flatMap((one) => one.units).filter((one) => !this.has(one.at))) {
      const away = ([x, y]) => Math.hypot(x - unit.at[0], y - unit.at[1]);
      const free = this.rows.flatMap((row, y) => row.map((_, x) => [x, y])).filter((square) => this.isFree(square));
      unit.at = free.sort((one, other) => away(one) - away(other))[0] ?? unit.at;
    }
  }

  agentOf(battalion) {
    return `${battalion.side}_${this.battalions.filter((one) => one.side === battalion.side).indexOf(battalion)}`;
  }

  ground() {
    const rows = this.rows.map((row) => [...row]);
    for (const [x, y] of this.rest.objectives) rows[y][x] = "O";
    for (const { kind, at: [x, y] } of this.works()) if (kind !== "blockade") rows[y][x] = "!";
    return rows.map((row) => row.join(""));
  }

  scenario(armoury) {
    const placed = !this.rest.deploy;
    const battalions = this.battalions.map(({ side, faction, initiative, commander, units }) => ({
      side, faction, initiative,
      units: units.map((unit) => unit.id),
      at: placed ? units.map((unit) => unit.at) : null,
      commander: commander && { ...commander, host: placed ? Math.max(units.findIndex((unit) => unit.leads), 0) : null },
      hp: units.some((unit) => unit.hp != null) ? units.map((unit) => unit.hp ?? armoury.units[unit.id].hp + this.rest.extra_hp) : null,
      conditions: units.some((unit) => unit.conditions) ? units.map((unit) => unit.conditions ?? {}) : null,
    }));
    return { ...this.rest, works: this.works(), prep_time: this.rest.defender ? this.rest.prep_time : 0, map: { rows: this.rows.map((row) => row.join("")) }, battalions };
  }
}
