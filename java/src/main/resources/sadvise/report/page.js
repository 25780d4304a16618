"use strict";

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue("--" + name).trim();
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const exact = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

/** A long name loses its middle: users differ at its start, and workflow steps at its end. */
function shortened(label, room) {
  const letters = [...label];
  const head = Math.min(7, Math.floor(room / 2) - 1);
  return letters.length <= room ? label : [...letters.slice(0, head), "…", ...letters.slice(head + 1 - room)].join("");
}

function axes(spec) {
  const labels = {
    title: { display: true, text: spec.across },
    grid: { display: false },
    ticks: { maxRotation: 0, autoSkipPadding: 12 },
  };
  const values = {
    title: { display: true, text: spec.unit },
    beginAtZero: true,
    border: { display: false },
    ticks: { maxTicksLimit: 6, callback: (value) => compact.format(value) },
  };
  if (spec.series.every((series) => series.values.every(Number.isInteger))) {
    values.ticks.precision = 0;
  }
  if (spec.form === "ranked") {
    const callback = function (index) {
      return shortened(spec.labels[index], Math.max(16, Math.floor(this.chart.width / 22)));
    };
    return { x: { ...values, stacked: true }, y: { stacked: true, grid: labels.grid, ticks: { autoSkip: false, callback } } };
  }
  if (spec.form === "curve") {
    const counts = spec.labels.map(Number);
    const measured = spec.series[spec.series.length - 1].values;
    labels.type = "logarithmic";
    labels.min = counts[0];
    labels.max = counts[counts.length - 1];
    labels.afterBuildTicks = (axis) => (axis.ticks = counts.map((value) => ({ value })));
    labels.ticks.callback = String;
    // The ideal line may leave the chart: showing all of it would flatten the measured one.
    values.max = Math.ceil(1.3 * Math.max(...measured));
  }
  return { x: labels, y: values };
}

function dataset(spec, series, index) {
  const ink = colour(series.colour);
  const common = { label: series.name, backgroundColor: ink, borderColor: ink };
  if (spec.form === "curve") {
    const data = series.values.map((y, i) => ({ x: Number(spec.labels[i]), y }));
    const look = series.colour === "asked" ? { borderDash: [5, 4], pointRadius: 0 } : { pointRadius: 4, clip: 6 };
    return { ...common, ...look, data, borderWidth: 2, order: -index };
  }
  const overlaid = spec.form === "overlaid" ? { grouped: false, order: -index, categoryPercentage: 0.9 } : {};
  return { ...common, ...overlaid, data: series.values, borderRadius: 2, maxBarThickness: 64 };
}

function draw(canvas) {
  const spec = JSON.parse(canvas.dataset.chart);
  const valueAxis = spec.form === "ranked" ? "x" : "y";
  const labelAxis = spec.form === "ranked" ? "y" : "x";
  Chart.getChart(canvas)?.destroy();
  new Chart(canvas, {
    type: spec.form === "curve" ? "line" : "bar",
    data: {
      labels: spec.form === "curve" ? [] : spec.labels,
      datasets: spec.series.map((series, index) => dataset(spec, series, index)),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      indexAxis: labelAxis,
      interaction: { mode: "index", axis: labelAxis, intersect: false },
      scales: axes(spec),
      plugins: {
        legend: { display: spec.series.length > 1, align: "end", labels: { boxWidth: 10, boxHeight: 10 } },
        tooltip: {
          callbacks: { label: (item) => `${item.dataset.label}: ${exact.format(item.parsed[valueAxis])} ${spec.unit}` },
        },
      },
    },
  });
}

function drawAll() {
  Chart.defaults.color = colour("faint");
  Chart.defaults.borderColor = colour("line");
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  document.querySelectorAll("canvas").forEach(draw);
}

/** Numbers start with the largest and text with A. Unknown figures stay last either way. */
function sortBy(heading) {
  const numeric = heading.classList.contains("number");
  const before = heading.getAttribute("aria-sort");
  const descending = before ? before === "ascending" : numeric;
  const sign = descending ? -1 : 1;
  const words = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) => {
    if (!numeric) {
      return sign * words.compare(a.textContent, b.textContent);
    }
    const [x, y] = [a.dataset.order, b.dataset.order];
    return x && y ? sign * (x - y) : !x - !y;
  };
  const body = heading.closest("table").tBodies[0];
  body.append(...[...body.rows].sort((a, b) => compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex])));
  [...heading.parentElement.cells].forEach((each) => each.removeAttribute("aria-sort"));
  heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
}

/** A line may break between options, but not at the hyphens within one. */
function keepOptionsWhole(cell) {
  const whole = (textContent) => Object.assign(document.createElement("span"), { textContent });
  cell.replaceChildren(...cell.textContent.split(" ").flatMap((option) => [" ", whole(option)]).slice(1));
}

document.querySelectorAll("th").forEach((heading) => heading.addEventListener("click", () => sortBy(heading)));
document.querySelectorAll("td.options").forEach(keepOptionsWhole);
matchMedia("screen and (prefers-color-scheme: dark)").addEventListener("change", drawAll);
drawAll();
