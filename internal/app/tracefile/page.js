"use strict";
// Names come from the game, so they only ever go into textContent and title.
const $ = selector => document.querySelector(selector);
const add = (parent, tag, text = "") => parent.appendChild(Object.assign(document.createElement(tag), {textContent: text}));
const ms = value => value.toFixed(3);

const spans = [], frames = [];
for (let i = 0, start = 0; i < data.spans.length; i += 4) {
  start += data.spans[i + 2];
  const span = {label: data.spans[i], track: data.spans[i + 1], start, end: start + data.spans[i + 3], ms: data.spans[i + 3] / 1e6};
  if (span.label === data.frameLabel) frames.push({...span, index: spans.length});
  spans.push(span);
}
const whole = data.rows[data.frameLabel];
const isOver = frame => data.budget > 0 && frame.ms > data.budget;
let chosen = 0;

function drawChart() {
  const canvas = $("#chart"), pen = canvas.getContext("2d"), scale = devicePixelRatio;
  const width = canvas.width = canvas.clientWidth * scale, height = canvas.height = canvas.clientHeight * scale;
  const top = 1.1 * Math.max(data.budget, Math.min(whole.Max, 4 * Math.max(data.budget, whole.P99)));
  const step = width / frames.length;
  const bar = (i, color) => {
    const tall = Math.max(scale, height * frames[i].ms / top);
    pen.fillStyle = color;
    pen.fillRect(i * step, height - tall, Math.max(step > 4 ? step - 1 : step, scale), tall);
  };
  frames.forEach((frame, i) => isOver(frame) || bar(i, "#5fd38d"));
  frames.forEach((frame, i) => isOver(frame) && bar(i, "#ff6161"));
  pen.fillStyle = "#ffffff40";
  pen.fillRect(chosen * step - 2, 0, Math.max(step, scale) + 4, height);
  if (data.budget > 0) {
    const y = height * (1 - data.budget / top);
    pen.fillStyle = "#ffb53d";
    pen.font = `${12 * scale}px system-ui, sans-serif`;
    pen.fillRect(0, y, width, scale);
    pen.fillText(`budget ${data.budget.toFixed(1)} ms`, 6 * scale, y + 14 * scale);
  }
}

function drawTimeline(view) {
  const frame = frames[chosen], tracks = new Map(), timeline = $("#timeline"), extent = Math.max(view.end - view.start, 1);
  timeline.replaceChildren();
  let first = frame.index;
  while (first > 0 && spans[first - 1].start >= frame.start) first--;
  for (let i = first; i < spans.length && spans[i].start <= frame.end; i++) {
    const span = spans[i], row = data.rows[span.label];
    if (span.label === data.frameLabel && i !== frame.index) break;
    if (!tracks.has(span.track)) {
      add(timeline, "p", data.tracks[span.track] ?? `thread ${span.track}`);
      tracks.set(span.track, {box: Object.assign(add(timeline, "div"), {className: "track"}), open: [], depth: 0});
    }
    const track = tracks.get(span.track);
    while (track.open.length > 0 && track.open.at(-1) <= span.start) track.open.pop();
    const box = add(track.box, "div", `${row.Name} ${ms(span.ms)}`);
    const left = Math.max(span.start, view.start), right = Math.min(span.end, view.end);
    box.className = "span";
    box.title = `${row.Category} ${row.Name}: ${ms(span.ms)} ms, usually ${ms(row.P50)}`;
    box.hidden = right < left;
    Object.assign(box.style, {
      left: `${100 * (left - view.start) / extent}%`, width: `${100 * (right - left) / extent}%`,
      top: `${20 * track.open.length}px`, background: `hsl(${span.label * 47 % 360} 60% 70%)`,
    });
    box.onclick = event => { event.stopPropagation(); drawTimeline(span); };
    track.depth = Math.max(track.depth, track.open.push(span.end));
    track.box.style.height = `${20 * track.depth}px`;
  }
}

function choose(index) {
  chosen = Math.min(Math.max(Math.floor(index) || 0, 0), frames.length - 1);
  $("#frame").value = data.firstFrame + chosen;
  $("#length").textContent = `${ms(frames[chosen].ms)} ms`;
  drawChart();
  drawTimeline(frames[chosen]);
}

const columns = ["Name", "Category", "Calls", "Mean", "P50", "P99", "Max"];
function drawSystems(by) {
  const head = $("#systems thead tr"), body = $("#systems tbody");
  head.replaceChildren();
  body.replaceChildren();
  for (const column of columns) {
    const cell = add(head, "th", column.toLowerCase());
    cell.onclick = () => drawSystems(column);
    if (column === by) cell.setAttribute("aria-sort", columns.indexOf(by) < 2 ? "ascending" : "descending");
  }
  const order = (a, b) => typeof a[by] === "string" ? a[by].localeCompare(b[by]) : b[by] - a[by];
  for (const row of data.rows.filter(row => row.Category !== "stage").sort(order)) {
    const line = add(body, "tr");
    columns.forEach((column, i) => add(line, "td", i < 3 ? row[column] : ms(row[column])));
  }
}

$("#summary").textContent = `${frames.length} frames: p50 ${ms(whole.P50)}, p99 ${ms(whole.P99)}, max ${ms(whole.Max)} ms; ` +
  `${frames.filter(isOver).length} over budget`;
for (const slow of data.worst) {
  const line = add($("#worst tbody"), "tr");
  for (const text of [data.firstFrame + slow.Frame, data.rows[slow.Label].Name, ms(frames[slow.Frame].ms), ms(slow.Took), ms(slow.Usual)]) {
    add(line, "td", text);
  }
  line.onclick = () => choose(slow.Frame);
}
for (const note of data.notes ?? []) add($("#notes"), "li", note);
$("#chart").onclick = event => {
  // Where several frames lie under the cursor, the slowest is the one that shows.
  const perPixel = frames.length / event.target.clientWidth, reach = Math.floor(3 * perPixel);
  const under = Math.min(Math.max(Math.floor(event.offsetX * perPixel), 0), frames.length - 1);
  let best = under;
  for (let i = Math.max(under - reach, 0); i <= Math.min(under + reach, frames.length - 1); i++) {
    if (frames[i].ms > frames[best].ms) best = i;
  }
  choose(best);
};
$("#frame").onchange = event => choose(event.target.value - data.firstFrame);
$("#timeline").onclick = () => drawTimeline(frames[chosen]);
addEventListener("resize", drawChart);
drawSystems("Max");
choose(location.hash ? location.hash.slice(1) - data.firstFrame : data.worst[0].Frame);
