// Draws the view that the address names: the whole report, or #account=NAME or #user=NAME within a site's.

const data = JSON.parse(document.getElementById("data").textContent);

/** Each table as a list of objects, with the fields that "sadvise report --format json" gives. */
const tables = Object.fromEntries(Object.entries(data.tables).map(([name, { columns, rows }]) =>
  [name, rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])))]));
tables.jobs.forEach((job, i) => Object.assign(job, data.details[i]));
for (const name of ["total", "accounts", "users", "members", "partitions", "jobs"]) {
  tables[name].forEach((row) => (row.kills = row.oom_kills + row.timeouts));
}

const nameOf = (name) => name || "(none)";
const link = (place, name) => html("a", { href: `#${new URLSearchParams(place)}` }, nameOf(name));
const accountLink = (account) => link({ account }, account);
const userLink = (user) => link({ user }, user);

/** The part of the report that is shown. Its user and account are null where it covers them all. */
function currentView() {
  const place = new URLSearchParams(location.hash.slice(1));
  const user = data.site && tables.users.find((row) => row.user === place.get("user"));
  const account = data.site && tables.accounts.find((row) => row.account === place.get("account"));
  const whole = { user: null, account: null, accounts: [], users: [] };
  if (user) {
    const jobs = tables.jobs.filter((job) => job.user === user.user);
    return { ...whole, user: user.user, title: `Jobs of ${nameOf(user.user)}`, total: user, jobs };
  }
  if (account) {
    const jobs = tables.jobs.filter((job) => job.accounts.includes(account.account));
    const users = tables.members.filter((row) => row.account === account.account);
    return { ...whole, account: account.account, title: `Jobs of account ${nameOf(account.account)}`, total: account, jobs, users };
  }
  const top = { ...whole, isTop: true, title: data.title, total: tables.total[0], jobs: tables.jobs };
  return data.site
    ? { ...top, users: tables.users, accounts: tables.accounts.some((row) => row.account) ? tables.accounts : [] }
    : { ...top, user: tables.users[0].user };
}

function breadcrumbs(view) {
  const accounts = tables.members.filter((row) => row.user === view.user && row.account);
  return html("nav", { class: "crumbs", "aria-label": "Breadcrumbs" },
    link({}, data.title),
    accounts.map((row, i) => [i ? ", " : " › ", accountLink(row.account)]),
    ` › ${nameOf(view.user ?? view.account)}`);
}

/** The tables of accounts, users and jobs, under a filter that narrows them all. */
function filteredTables(view) {
  const found = html("div", {});
  const status = html("small", { role: "status" });
  const draw = (text) => {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    const matching = (rows) => rows.filter((row) => {
      const names = [row.name, row.user, row.account ?? row.accounts].join(" ").toLowerCase();
      return words.every((word) => names.includes(word));
    });
    const jobs = matching(view.jobs);
    status.textContent = words.length > 0 ? `${amount(jobs.length)} of ${count(view.jobs.length, "kind")} of job` : "";
    found.replaceChildren();
    fill(found, {}, [
      groupsSection(view, "accounts", "Accounts", matching(view.accounts), textColumn("Account", "account", (row) => accountLink(row.account))),
      groupsSection(view, "users", "Users", matching(view.users), userColumn(view)),
      jobs.length > 0 && jobsSection(view, jobs),
    ]);
  };
  draw("");
  const input = html("input", { type: "search", input: () => draw(input.value) });
  const label = view.user == null ? "Find an account, user or job" : "Find a job";
  return [html("p", { class: "filter" }, html("label", {}, label, " ", input), " ", status), found];
}

function show() {
  const view = currentView();
  const main = document.querySelector("main");
  const partitions = view.isTop && data.site && tables.partitions.some((row) => row.partition) ? tables.partitions : [];
  const body = html("div", {},
    changesSection(view),
    totalsSection(view),
    filteredTables(view),
    adviceSections(view, tables),
    rescuesSection(view, tables.rescues, data.guarded),
    view.isTop && periodsSection(tables.periods, data.period),
    groupsSection(view, "partitions", "Partitions", partitions, textColumn("Partition", "partition", (row) => nameOf(row.partition))),
    view.isTop && tiersSection(tables.tiers),
    scalingSection(view),
    data.notes.length > 0 && section("notes", "What is missing", data.notes.map((note) => faint(note))));
  // The address names the view, so these move within it and leave the address alone.
  const jumps = [...body.querySelectorAll("section")].slice(1).map(({ id, firstChild: { textContent } }) =>
    html("button", { click: () => jumpTo(id) }, textContent));
  const size = `${count(view.total.runs, "job")} of ${count(view.jobs.length, "kind")}`;
  main.replaceChildren(
    html("header", {},
      view.isTop ? html("p", { class: "crumbs" }, "sadvise report") : breadcrumbs(view),
      html("h1", { tabindex: -1 }, view.title),
      faint(size, view.users.length > 0 && ` from ${count(view.users.length, "user")}`, ". ", data.scope),
      html("nav", { class: "jumps", "aria-label": "Sections" }, jumps)),
    body);
  document.title = `${view.title} · sadvise`;
}

function jumpTo(id) {
  const heading = document.querySelector(`#${id} h2`) ?? document.querySelector(".filter input");
  heading.scrollIntoView();
  heading.focus();
}

addEventListener("hashchange", () => {
  show();
  document.querySelector("h1").focus();
  scrollTo(0, 0);
});
show();
