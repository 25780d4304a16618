// Elements, and figures as sadvise writes them on a terminal. The files of the page's script share one scope.
"use strict";

const UNKNOWN = "–";

/** Sets attributes and listeners, and adds children. A string is only ever added as text; null and false are left out. */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      node.addEventListener(name, value);
    } else if (value != null) {
      node.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity)) {
    if (child != null && child !== false) {
      node.append(child);
    }
  }
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const faint = (...children) => html("p", { class: "faint" }, children);
const small = (...children) => html("small", {}, children);

function section(id, title, ...children) {
  return html("section", { id }, html("h2", { tabindex: -1 }, title), children);
}

/** A large figure with its label. */
function tile(value, label, ...details) {
  return html("li", {}, html("b", {}, value), " ", html("span", {}, label), details);
}

const tiles = (...items) => html("ul", { class: "tiles" }, items);

const sum = (rows, field) => rows.reduce((total, row) => total + (row[field] ?? 0), 0);
const count = (number, noun) => `${amount(number)} ${noun}${number === 1 ? "" : "s"}`;
const sentence = (clause) => `${clause[0].toUpperCase()}${clause.slice(1)}.`;
const listed = (parts) => new Intl.ListFormat("en-GB").format(parts.filter(Boolean));

function amount(value) {
  if (value == null) {
    return UNKNOWN;
  }
  return value > 0 && value < 0.05
    ? "<0.1"
    : value.toLocaleString("en", { maximumFractionDigits: Math.abs(value) < 10 ? 1 : 0 });
}

function percent(share) {
  if (share == null) {
    return UNKNOWN;
  }
  return share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`;
}

function memory(mib) {
  if (mib == null) {
    return UNKNOWN;
  }
  const [size, unit] = mib < 1024 ? [1, "M"] : mib < 2048 * 1024 ? [1024, "G"] : [1024 * 1024, "T"];
  return Math.round((10 * mib) / size) / 10 + unit;
}

function duration(seconds) {
  if (seconds == null) {
    return UNKNOWN;
  }
  const two = (value) => String(Math.floor(value)).padStart(2, "0");
  const [days, hours] = [Math.floor(seconds / 86400), Math.floor(seconds / 3600) % 24];
  return `${days > 0 ? `${days}-${two(hours)}` : hours}:${two((seconds / 60) % 60)}:${two(seconds % 60)}`;
}

/** The three things that a job asks for, under the names of the data and the style sheet. */
const MEASURES = [
  { key: "memory", title: "Memory", most: "peak", format: memory },
  { key: "time", title: "Time", most: "longest", format: duration },
  { key: "cpus", title: "CPUs", most: "most busy", format: amount },
];
