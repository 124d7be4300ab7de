// What every screen uses: the API, controls, and a board that can be clicked. `make` and `Board` come from viewer.js.

export async function api(path, body, method = body ? "POST" : "GET") {
  const sent = body ? { headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) } : {};
  const response = await fetch(`api/${path}`, { method, ...sent }).catch(() => {
    throw new Error("The table's server does not answer. Start it again, and the battle goes on from here.");
  });
  if (!response.ok) throw Object.assign(new Error((await response.json().catch(() => ({}))).detail ?? response.statusText), { status: response.status });
  return response.status === 204 ? null : response.json();
}

export function reporting(work) {
  const fault = document.getElementById("fault");
  return async (...given) => {
    fault.hidden = true;
    try {
      await work(...given);
    } catch (error) {
      (document.querySelector("dialog[open]") ?? document.body).append(fault);
      Object.assign(fault, { hidden: false, textContent: error.message });
    }
  };
}

export function screen(title, links, ...content) {
  document.querySelector("h1").textContent = title;
  document.querySelector("nav").replaceChildren(...links);
  document.querySelector("main").replaceChildren(...content);
}

// The second click of a double click may land on whatever has replaced the first one's target.
export const isSecondClick = (event) => event.detail > 1;

export function button(label, work, attributes = {}) {
  let working = false;
  const report = reporting(work);
  async function onclick(event) {
    if (working || isSecondClick(event)) return;
    working = true;
    await report(event);
    working = false;
  }
  return make("button", { type: "button", onclick, ...attributes }, ...[label].flat());
}

export function field(label, control) {
  return make("label", { class: control.type === "checkbox" ? "tick" : false }, make("span", {}, label), control);
}

export function choice(options, value, changed) {
  const select = make("select", { onchange: reporting(() => changed(select.value)) },
    ...options.map((option) => make("option", { value: [option].flat()[0] }, [option].flat().at(-1))));
  select.value = value;
  return select;
}

export function number(value, min, max, changed = () => {}) {
  const input = make("input", { type: "number", inputmode: "numeric", min, max, value });
  input.addEventListener("change", reporting(() => changed(input.value === "" ? null : Number(input.value))));
  return input;
}

export function tick(checked, changed = () => {}) {
  return make("input", { type: "checkbox", checked: checked && "", onchange: (event) => changed(event.target.checked) });
}

export function dialog(title, content, accepted) {
  const close = () => {
    document.body.append(document.getElementById("fault"));
    box.remove();
  };
  const submit = reporting(async () => {
    await accepted();
    close();
  });
  const box = make("dialog", { onclose: close }, make("form", { onsubmit: (event) => (event.preventDefault(), submit()) },
    make("h2", {}, title), ...content,
    make("div", { class: "row" }, make("button", { class: "main" }, "Save"), button("Cancel", close))));
  document.body.appendChild(box).showModal();
}

export const squareName = ([x, y]) => `${columnName(x)}${y + 1}`;
export const sameSquare = (one, other) => Boolean(one && other) && one[0] === other[0] && one[1] === other[1];

export function parseSquare(text) {
  const [, letters, row] = /^([A-Z]{1,2})\s*(\d+)$/.exec(text.trim().toUpperCase()) ?? [];
  if (!row) throw new Error(`"${text}" is not a square; write it like C4`);
  return [[...letters].reduce((x, letter) => 26 * x + letter.charCodeAt(0) - 64, 0) - 1, row - 1];
}

// `dragged` hears of each further square that a held pointer crosses.
export function stageOf(board, clicked, dragged = () => {}) {
  const squareAt = (event) => {
    const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(board.svg.getScreenCTM().inverse());
    return [Math.floor(point.x), Math.floor(point.y)];
  };
  board.svg.addEventListener("click", reporting((event) => clicked(squareAt(event), event)));
  board.svg.addEventListener("pointermove", (event) => event.buttons === 1 && dragged(squareAt(event)));
  let zoom = 1;
  const zoomBy = (factor) => {
    zoom = Math.min(Math.max(zoom * factor, 1), 8);
    board.svg.style.width = board.svg.style.height = `${100 * zoom}%`;
  };
  const zoomButton = (sign, factor, label) => make("button", { type: "button", onclick: () => zoomBy(factor), "aria-label": label }, sign);
  return make("section", { class: "field" }, make("div", { class: "scroll" }, board.svg),
    make("div", { class: "zoom" }, zoomButton("+", 1.5, "Zoom in"), zoomButton("−", 1 / 1.5, "Zoom out")));
}
