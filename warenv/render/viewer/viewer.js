// Draws battles as SVG. All that comes from a file is set as text, never as markup.
"use strict";

const GROUNDS = { ".": "open", "~": "difficult", "#": "impassable", O: "objective", "!": "trap", "^": "fire", "=": "sea", ":": "shore", T: "woods", n: "hill", "+": "road" };
const SIDES = ["red", "blue"];
const FACTION_COLOURS = 8;
const SVG_TAGS = new Set(["svg", "g", "rect", "circle", "line", "text", "title", "path"]);

function make(tag, attributes = {}, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child !== false && child != null));
  return node;
}

function columnName(x) {
  return (x < 26 ? "" : String.fromCharCode(64 + Math.floor(x / 26))) + String.fromCharCode(65 + (x % 26));
}

class Board {
  constructor(hexes = false) {
    this.hexes = hexes;
    this.layers = Object.fromEntries(["ground", "trails", "tokens", "marks"].map((name) => [name, make("g", { class: name })]));
    this.svg = make("svg", { class: "board", role: "img", "aria-label": "The battlefield" }, ...Object.values(this.layers));
    this.pieces = new Map();
  }

  // Where a cell's left edge is: a hex map's odd rows lie half a cell to the right.
  left(x, y) {
    return Number(x) + (this.hexes && y % 2 ? 0.5 : 0);
  }

  cell(x, y, ground) {
    const shape = this.hexes ? `M${this.left(x, y) + 0.5} ${y - 1 / 6}l.5 ${1 / 3}v${2 / 3}l-.5 ${1 / 3}l-.5 ${-1 / 3}v${-2 / 3}z` : null;
    const place = shape ? { class: `${ground} hex`, d: shape } : { class: ground, x, y, width: 1, height: 1 };
    return make(shape ? "path" : "rect", place, make("title", {}, ground));
  }

  drawGround(rows) {
    if (this.rows === rows.join()) return;
    this.rows = rows.join();
    const [width, height] = [rows[0].length, rows.length];
    this.svg.setAttribute("viewBox", `-0.8 -0.7 ${width + 0.9 + 0.5 * this.hexes} ${height + 0.8 + 0.2 * this.hexes}`);
    const parts = this.hexes ? [] : [make("rect", { class: "open", width, height })];
    rows.forEach((row, y) => [...row].forEach((sign, x) => {
      if (sign !== "." || this.hexes) parts.push(this.cell(x, y, GROUNDS[sign]));
      if (!".#=:+".includes(sign)) parts.push(make("text", { class: "sign", x: this.left(x, y) + 0.5, y: y + 0.5 }, sign));
    }));
    const across = Array.from({ length: height + 1 }, (_, y) => `M0 ${y}h${width}`);
    const down = Array.from({ length: width + 1 }, (_, x) => `M${x} 0v${height}`);
    if (!this.hexes) parts.push(make("path", { class: "grid", d: [...across, ...down].join("") }));
    for (let x = 0; x < width; x++) parts.push(make("text", { class: "label", x: x + 0.5, y: -0.3 }, columnName(x)));
    for (let y = 0; y < height; y++) parts.push(make("text", { class: "label", x: -0.4, y: y + 0.5 }, String(y + 1)));
    this.layers.ground.replaceChildren(...parts);
  }

  // Red is round and blue square, so that the sides differ without colour too.
  drawTokens(tokens, before = []) {
    const gone = new Set(this.pieces.keys());
    for (const token of tokens) {
      gone.delete(token.key);
      if (!this.pieces.has(token.key)) this.pieces.set(token.key, this.layers.tokens.appendChild(make("g")));
      const piece = this.pieces.get(token.key);
      piece.setAttribute("class", `token ${SIDES[token.side] ?? "neutral"}${token.active ? " active" : ""}`);
      const stack = tokens.filter((other) => other.x === token.x && other.y === token.y);
      const [across, place] = [Math.ceil(Math.sqrt(stack.length)), stack.indexOf(token)];
      const down = (Math.floor(place / across) + (across - Math.ceil(stack.length / across)) / 2) / across;
      piece.style.transform = `translate(${this.left(token.x, token.y) + (place % across) / across}px, ${Number(token.y) + down}px) scale(${1 / across})`;
      piece.replaceChildren(
        make("title", {}, token.caption),
        make("rect", { class: "body", x: 0.08, y: 0.04, width: 0.84, height: 0.78, rx: token.side === 0 ? 0.39 : 0.08 }),
        make("text", { x: 0.5, y: 0.45 }, token.side == null ? "" : token.sign),
        make("rect", { class: "lost", x: 0.08, y: 0.85, width: 0.84, height: 0.11 }),
        make("rect", { class: "left", x: 0.08, y: 0.85, width: 0.84 * token.health, height: 0.11 }),
        ...(token.facing == null ? [] : [make("path", { class: "front", d: "M.9 .03l.2 .4l-.2 .4z", transform: `rotate(${90 * token.facing} .5 .43)` })]),
        ...(token.starred ? [make("path", { class: "star", d: "M.85 -.06l.19 .19l-.19 .19l-.19 -.19z" })] : []),
        ...(token.colour == null ? [] : [
          make("circle", { class: `flag faction-${token.colour % FACTION_COLOURS}`, cx: 0.15, cy: 0.13, r: token.badge ? 0.17 : 0.12 }),
          make("text", { class: "badge", x: 0.15, y: 0.13 }, token.badge),
        ]),
        ...(token.troubled ? [make("path", { class: "trouble", d: "M.87 .5l.17 .3h-.34z" })] : []),
      );
    }
    for (const key of gone) {
      this.pieces.get(key).remove();
      this.pieces.delete(key);
    }
    const now = new Map(tokens.map((token) => [token.key, token]));
    this.layers.trails.replaceChildren(...before.filter((old) => now.has(old.key)).map((old) => {
      const { x, y, side } = now.get(old.key);
      return make("line", { class: SIDES[side], x1: this.left(old.x, old.y) + 0.5, y1: old.y + 0.5, x2: this.left(x, y) + 0.5, y2: y + 0.5 });
    }));
  }
}

function listOf(lines, className = "") {
  return make("ul", { class: className }, ...lines.map((line) => make("li", {}, line)));
}

function showReplay(home, replay) {
  const board = new Board(Boolean(replay.hexes));
  const last = replay.frames.length - 1;
  const [title, panel] = [make("b", { class: "moment" }), make("div", { class: "panel" })];
  const slider = make("input", { type: "range", min: 0, max: last, value: 0, "aria-label": "Moment", oninput: () => go(+slider.value) });
  const play = make("button", { type: "button", onclick: () => setPlaying(!timer) }, "Play");
  let [at, timer] = [0, null];

  function tokensOf(frame) {
    return frame ? frame.tokens.map((place) => replay.tokens[place]) : [];
  }

  function go(place) {
    slider.value = at = Math.max(0, Math.min(place, last));
    const frame = replay.frames[at];
    board.drawGround(replay.grounds[frame.ground]);
    board.drawTokens(tokensOf(frame), tokensOf(replay.frames[at - 1]));
    title.textContent = frame.title;
    panel.replaceChildren(listOf([...tokensOf(frame).map((token) => token.caption), ...frame.notes], "roll-call"), listOf(frame.log, "log"));
    if (at === last) setPlaying(false);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    if (playing && at === last) go(0);
    timer = playing ? setInterval(() => go(at + 1), 700) : null;
    play.textContent = playing ? "Pause" : "Play";
  }

  const step = (label, by) => make("button", { type: "button", onclick: () => go(at + by) }, label);
  home.classList.add("viewer");
  home.replaceChildren(
    make("div", { class: "controls" }, step("Back", -1), play, step("Next", 1), slider),
    make("div", { class: "stage" }, board.svg, make("div", {}, make("small", {}, replay.title), title, panel)),
  );
  go(0);
}

for (const data of document.querySelectorAll("script.replay")) {
  showReplay(data.parentNode.insertBefore(make("div"), data), JSON.parse(data.textContent));
}
