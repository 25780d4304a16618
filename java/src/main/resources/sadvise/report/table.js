// Tables that sort by value, and show their first rows until all are asked for.

const FIRST_ROWS = 15;
const MORE_ROWS = 500;
const collator = new Intl.Collator("en", { numeric: true });

/**
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: object) => string | number | Array<number | null> | null} value what the column is sorted by
 * @property {(row: object) => any} [cell] what is shown, where that is not the value
 * @property {string} look a class of the style sheet; "text" sorts from A, and the others from the largest
 */

/** @returns {Column} */
const textColumn = (title, field, cell) => ({ title, look: "text", value: (row) => row[field], cell });

/** @returns {Column} */
function numberColumn(title, field, format = amount) {
  return { title, look: "number", value: (row) => row[field], cell: (row) => format(row[field]) };
}

/** A share, as a figure and a bar in a colour of the style sheet. */
function shareColumn(title, field, colour) {
  return numberColumn(title, field, (share) => [percent(share), share != null && meter(share, colour)]);
}

/** A column that is left out unless some row has a figure for it. */
const ifAny = (rows, column) => rows.some((row) => column.value(row)) && column;

/** Unknown values come last in both directions. Lists are compared item by item. */
function compare(a, b, sign) {
  if (a == null || b == null) {
    return (a == null) - (b == null);
  }
  if (Array.isArray(a)) {
    return a.map((item, i) => compare(item, b[i], sign)).find(Boolean) ?? 0;
  }
  return sign * (typeof a === "string" ? collator.compare(a, b) : a - b);
}

/**
 * @param {string} name
 * @param {object[]} rows
 * @param {Array<Column | false>} wanted the columns; false is left out
 */
function table(name, rows, wanted) {
  const columns = wanted.filter(Boolean);
  const body = html("tbody", {});
  const rest = html("p", { class: "rest faint" });
  let ordered = rows;
  let shown = FIRST_ROWS;

  function draw() {
    const cell = (row, { title, look, value, cell }) =>
      html("td", { class: look, "data-title": title }, (cell ?? value)(row));
    body.replaceChildren();
    fill(body, {}, ordered.slice(0, shown).map((row) => html("tr", {}, columns.map((column) => cell(row, column)))));
    const hidden = rows.length - shown;
    const label = hidden > MORE_ROWS ? `Show ${MORE_ROWS} more` : "Show all";
    rest.replaceChildren();
    if (hidden > 0) {
      rest.append(`The first ${amount(shown)} of ${amount(rows.length)}. `, html("button", { click: showMore }, label));
    }
  }

  function showMore() {
    const first = shown;
    shown += MORE_ROWS;
    draw();
    fill(body.rows[first], { tabindex: -1 }, []).focus({ preventScroll: true });
  }

  function sort(heading, column) {
    const before = heading.getAttribute("aria-sort");
    const descending = before ? before === "ascending" : column.look !== "text";
    ordered = [...rows].sort((a, b) => compare(column.value(a), column.value(b), descending ? -1 : 1));
    headings.forEach((each) => each.removeAttribute("aria-sort"));
    heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
    draw();
    if (whole.getBoundingClientRect().top < 0) {
      whole.scrollIntoView();
    }
  }

  // Browsers leave buttons out of a heading that is repeated on each printed page, so print has its own copy.
  const headings = columns.map((column) =>
    html("th", { scope: "col", class: column.look, click: (event) => sort(event.currentTarget, column) },
      html("button", {}, column.title),
      html("span", { class: "printed" }, column.title)));
  const whole = html("div", { class: "table" },
    html("table", { "aria-label": name }, html("thead", {}, html("tr", {}, headings)), body), rest);
  draw();
  return whole;
}
