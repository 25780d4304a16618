// Charts in SVG. Positions are percentages, so a chart fits any screen or paper and its text keeps its size.

const at = (share) => `${(100 * share).toFixed(2)}%`;
const drawing = (look, label, ...children) => svg("svg", { class: look, role: "img", "aria-label": label }, children);
const rule = (look, from, to, y) => svg("line", { class: look, x1: at(from), x2: at(to), y1: at(y), y2: at(y) });
const tip = (text) => svg("title", {}, text);

function meter(share, colour) {
  return html("span", { class: `meter ${colour}`, "aria-hidden": true }, html("i", { style: `width:${at(share)}` }));
}

/** What a chart of one measure of a job says, for a reader who cannot see it. */
function describeRuns({ title, most, format }, runs) {
  const suggested = runs.suggested == null ? "" : `, suggested ${format(runs.suggested)}`;
  return `${title}: asked ${format(runs.asked)}, ${most} ${format(runs.max)}${suggested}`;
}

const fullScale = (runs) => Math.max(runs.asked ?? 0, runs.max ?? 0, runs.suggested ?? 0) || 1;

/** For a table's row: the request as a bar, each run as a tick, and the suggestion as a mark. */
function runStrip(measure, runs) {
  const x = (value) => at(value / fullScale(runs));
  const tick = (look, value, y1, y2) => svg("line", { class: look, x1: x(value), x2: x(value), y1, y2 });
  return drawing(`strip ${measure.key}`, describeRuns(measure, runs),
    svg("rect", { class: "asked", y: 3, height: 8, rx: 2, width: x(runs.asked ?? 0) }),
    runs.points.map(([, used, killed]) => tick(killed ? "killed" : "run", used, 3, 11)),
    runs.suggested != null && tick("suggested", runs.suggested, 0, 14));
}

/** Labels to the right of a chart, from the top, moved apart where they would overlap. */
function sideLabels(labels) {
  const gap = 0.17;
  labels.sort((a, b) => a.y - b.y);
  labels.forEach((label, i) => (label.y = Math.max(label.y, i ? labels[i - 1].y + gap : 0)));
  return labels.map(({ look, text, y }, i) =>
    svg("text", { class: look, x: "100%", dx: 8, dy: 4, y: at(Math.min(y, 1 - gap * (labels.length - 1 - i))) }, text));
}

/** Each run in the order of submission, under its request, with the suggestion across them. */
function runChart(measure, runs, allRuns) {
  const { asked, suggested, max, points } = runs;
  const y = (value) => 1 - Math.min(1, value / fullScale(runs));
  const x = (index) => index / points.length;
  const label = (look, word, value) => value != null && { look, y: y(value), text: `${measure.format(value)} ${word}` };
  const column = ([limit], i) =>
    limit > 0 && [
      svg("rect", { class: "asked", x: at(x(i)), width: at(x(1) + 0.001), y: at(y(limit)), height: at(1 - y(limit)) }),
      limit <= fullScale(runs) && rule("limit", x(i), x(i + 1), y(limit)),
    ];
  const dot = ([limit, used, killed], i) =>
    svg("circle", { class: killed ? "killed" : "run", cx: at(x(i + 0.5)), cy: at(y(used)), r: killed ? 3.5 : 2.5 },
      tip(`${killed ? "Killed at" : "Used"} ${measure.format(used)}${limit > 0 ? ` of ${measure.format(limit)}` : ""}`));
  const labels = [label("limit", "asked", asked), label("suggested", "suggested", suggested), label("run", measure.most, max)]
    .filter(Boolean);
  const chart = drawing(`runs ${measure.key}`, describeRuns(measure, runs),
    points.map(column),
    rule("axis", 0, 1, 1),
    suggested != null && rule("suggested", 0, 1, y(suggested)),
    points.map(dot),
    sideLabels(labels));
  chart.style.width = `calc(100% - ${Math.max(...labels.map(({ text }) => text.length)) + 2}ch)`;
  const all = count(runs.count, "run") + (runs.count < allRuns ? ` measured${measure.key === "memory" ? "" : " on as many CPUs"}` : "");
  return [
    chart,
    small(points.length < runs.count ? `${points.length} of ${all}` : `${all}${runs.count > 1 ? ", oldest first" : ""}`,
      points.some(([, , killed]) => killed) && "; red ones were killed"),
  ];
}

/** What was asked for and the part that was used, in each period. */
function periodChart(title, colour, bars, format) {
  const top = Math.max(...bars.map((bar) => bar.asked));
  const width = Math.min(1 / bars.length, 0.25);
  const rect = (look, value, i) => svg("rect",
    { class: look, x: at((i + 0.1) * width), width: at(0.8 * width), y: at(1 - value / top), height: at(value / top) });
  const end = (x, anchor, bar) => svg("text", { x, y: "100%", dy: 16, "text-anchor": anchor }, bar.label);
  return drawing(`periods ${colour}`, title,
    bars.map((bar, i) =>
      svg("g", {}, tip(`${bar.label}: ${percent(bar.asked ? bar.used / bar.asked : null)} used`),
        rect("asked", bar.asked, i), rect("used", bar.used, i))),
    rule("grid", 0, 1, 0),
    rule("axis", 0, 1, 1),
    svg("text", { dy: -5 }, format(top)),
    end(0, "start", bars[0]),
    bars.length > 1 && end(at(Math.max(0.6, bars.length * width)), "end", bars.at(-1)));
}

/** Speed-up against CPUs, beside a perfect speed-up. */
function scalingChart(title, points) {
  const [first, last] = [points[0][0], points.at(-1)[0]];
  const top = 1.25 * Math.max(...points.map(([, speedup]) => speedup));
  const x = (cpus) => at(0.05 + (0.9 * Math.log(cpus / first)) / Math.log(last / first));
  const y = (speedup) => at(1 - speedup / top);
  const line = (look, path) => path.slice(1).map(([cpus, speedup], i) =>
    svg("line", { class: look, x1: x(path[i][0]), y1: y(path[i][1]), x2: x(cpus), y2: y(speedup) }));
  const perfect = Array.from({ length: 13 }, (_, i) => Math.min(top, last / first) ** (i / 12));
  const label = (cpus, position, dy, text) => svg("text", { x: x(cpus), y: position, dy, "text-anchor": "middle" }, text);
  return drawing("curve cpus", title,
    rule("axis", 0, 1, 1),
    line("perfect", perfect.map((speedup) => [first * speedup, speedup])),
    line("measured", points),
    points.map(([cpus, speedup]) => [
      svg("circle", { class: "run", cx: x(cpus), cy: y(speedup), r: 3.5 }),
      label(cpus, y(speedup), -9, `${amount(speedup)}×`),
      label(cpus, "100%", 16, amount(cpus)),
    ]));
}
