// Follows a game. Everything that it names is set as text, never as markup.
"use strict";

const interval = 250; // milliseconds between requests
const shownRows = 20;
const byId = (id) => document.getElementById(id);
let state = null;
let paused = false;

function element(tag, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

function figure(value) {
  const digits = Number.isInteger(value) || Math.abs(value) >= 100 ? 0 : 2;
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

function table({ title, columns, rows }) {
  const made = document.createElement("table");
  made.insertRow().append(...[title, ...columns].map((text) => element("th", text)));
  for (const { name, values } of rows.slice(0, shownRows)) {
    made.insertRow().append(...[name, ...values.map(figure)].map((text) => element("td", text)));
  }
  return made;
}

function showTables(id, tables) {
  byId(id).replaceChildren(...(tables ?? []).filter((t) => t.rows?.length).map(table));
}

// roundUp returns the next of 1, 2, 5, 10 and so on, so that the graph's scale seldom changes.
function roundUp(ms) {
  const power = 10 ** Math.floor(Math.log10(Math.max(ms, 0.01)));
  return power * [1, 2, 5, 10].find((step) => power * step >= ms);
}

function drawGraph() {
  const canvas = byId("graph");
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const pen = canvas.getContext("2d");
  const top = roundUp(1.05 * Math.max(0, ...state.frames.flat()));
  const width = canvas.width / state.frames.length;
  const y = (ms) => canvas.height * (1 - ms / top);
  const bar = (color, i, ms, height = canvas.height) => {
    pen.fillStyle = color;
    pen.fillRect(Math.floor(i * width), y(ms), Math.ceil(width), height);
  };
  state.frames.forEach(([frame, ticks, gpu], i) => {
    bar(frame > state.budget_ms ? "#ff6161" : "#5fd38d", i, frame);
    if (frame <= state.budget_ms) bar("#5aa9ff", i, ticks);
    if (gpu > 0) bar("#c792ea", i, gpu, 2);
  });
  const size = 12 * devicePixelRatio;
  pen.font = `${size}px system-ui, sans-serif`;
  pen.fillStyle = "#ffc857";
  pen.fillText(`${figure(top)} ms; the budget is ${figure(state.budget_ms)} ms`, size / 2, 1.3 * size);
  pen.fillRect(0, y(state.budget_ms), canvas.width, 1);
}

function show() {
  document.title = byId("title").textContent = state.title;
  byId("status").textContent = `frame ${state.frame}, tick ${state.tick}`;
  byId("overruns").replaceChildren(...(state.overruns ?? []).map((text) => element("li", text)));
  showTables("tables", state.tables);
  showTables("costs", state.costs);
  drawGraph();
}

async function ask(path, method) {
  try {
    const response = await fetch(path, { method });
    if (!response.ok) {
      byId("status").textContent = await response.text();
      return;
    }
    const next = await response.json();
    if (paused && state) state.costs = next.costs;
    else state = next;
    show();
  } catch {
    byId("status").textContent = "The game has ended. This page follows the next on the same port.";
  }
}

async function follow() {
  if (!paused && !document.hidden) await ask("state", "GET");
  setTimeout(follow, interval);
}

byId("pause").onclick = () => {
  paused = !paused;
  byId("pause").textContent = paused ? "Resume" : "Pause";
};
byId("measure").onclick = () => ask("measure", "POST");
byId("graph").onpointermove = (event) => {
  const i = Math.floor((event.offsetX / event.target.clientWidth) * state?.frames.length);
  const [frame, ticks, gpu] = state?.frames[i] ?? [];
  if (frame === undefined) return;
  byId("pointed").textContent =
    `frame ${state.frame - state.frames.length + i}: ${figure(frame)} ms, ticks ${figure(ticks)} ms, GPU ${figure(gpu)} ms`;
};
follow();
