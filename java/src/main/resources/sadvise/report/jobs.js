// Kinds of job: the changes to make first, the table of them all, and their scaling.

const FIRST_CHANGES = 3;
const MOST_CURVES = 6;

/** Text in which a line never breaks within an option. */
function unbroken(text) {
  return text.split(/(--\S+)/).map((part, i) => (i % 2 ? html("span", { class: "option" }, part) : part));
}

/** Workflow steps have long names, which read best broken after an underscore. */
const breakable = (name) => name.split(/(?<=[_/:])/).map((part) => [part, html("wbr", {})]);

const options = (job) => html("code", {}, unbroken(job.options.join(" ")));

function copyable(job) {
  const code = options(job);
  const copy = ({ currentTarget: button }) => {
    // Unlike navigator.clipboard, this also works on a page that is served without HTTPS.
    getSelection().selectAllChildren(code);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    button.addEventListener("blur", () => (button.textContent = "Copy"), { once: true });
  };
  return html("p", { class: "options" }, code, html("button", { click: copy, "aria-live": "polite" }, "Copy"));
}

/** The gains of one job's suggestion, each as a figure and what it counts. */
function gains(job) {
  const { memory, time, cpus } = job.measures;
  const less = (runs, what) =>
    runs.suggested != null && runs.suggested < runs.asked && [percent(1 - runs.suggested / runs.asked), what];
  const room = (runs, what) => runs.suggested > runs.asked && !job.kills_at_request
    && [percent(runs.suggested / runs.asked - 1), `more ${what}, against a kill`];
  return [
    job.kills_at_request > 0 && [count(job.kills_at_request, "kill"), "to prevent"],
    job.gain_mem_gib_hours > 0 ? [amount(job.gain_mem_gib_hours), "GiB-hours freed"] : less(memory, "less memory"),
    job.gain_cpu_hours > 0 ? [amount(job.gain_cpu_hours), "CPU-hours freed"] : less(cpus, "fewer CPUs"),
    less(time, "shorter limit"),
    memory.asked && room(memory, "memory"),
    time.asked && cpus.suggested == null && room(time, "time"),
  ].filter(Boolean);
}

/** Each finding over the chart of its runs. With `all`, measures that have no finding are drawn too. */
function evidence(job, all) {
  const about = (topic) => job.findings.filter((finding) => finding.topic === topic);
  const figures = MEASURES.map((measure) => {
    const runs = job.measures[measure.key];
    const said = about(measure.key).map((finding) => sentence(finding.message)).concat(runs.note ?? []);
    return (said.length > 0 || runs.suggested != null || (all && runs.count > 0))
      && html("figure", {},
        html("figcaption", {}, html("b", {}, measure.title), " ", said.join(" ")),
        runs.count > 0 && runChart(measure, runs, job.runs));
  });
  const others = job.findings.filter((finding) => !MEASURES.some((measure) => measure.key === finding.topic));
  return [
    html("div", { class: "figures" }, figures),
    others.map((finding) => html("p", {}, sentence(finding.message))),
    job.assumption && html("p", {}, small(unbroken(job.assumption))),
  ];
}

function changeCard(job, index, view) {
  return html("article", { class: "card change" },
    html("header", {},
      html("span", { class: "rank" }, index + 1),
      html("div", {},
        html("h3", {}, breakable(job.name)),
        small(view.user == null && [userLink(job.user), " · "], `${count(job.runs, "run")}, up to job ${job.last_job_id}`,
          job.name.includes("*") && " · * is the part of the name that varies")),
      html("ul", { class: "gains" },
        gains(job).map(([figure, what]) => html("li", {}, html("b", {}, figure), " ", small(what))))),
    copyable(job),
    evidence(job, false));
}

function totalGain(total, jobs) {
  const freed = listed([
    total.gain_mem_gib_hours > 0 && `${percent(total.gain_mem_gib_hours / total.mem_gib_hours)} of the memory`,
    total.gain_cpu_hours > 0 && `${percent(total.gain_cpu_hours / total.cpu_hours)} of the CPU-hours`,
    total.gain_time_cpu_hours > 0
      && `${percent(total.gain_time_cpu_hours / total.time_limit_cpu_hours)} of the time limits`,
  ]);
  const dying = jobs.filter((job) => job.kills_at_request > 0).length;
  return [
    `${count(jobs.length, "kind")} of job ${jobs.length === 1 ? "has" : "have"} a suggestion. `,
    freed && [`Following ${jobs.length === 1 ? "it" : "them"} would have freed `, html("b", {}, freed), ". "],
    dying > 0 && `${amount(dying)} of the suggestions ${dying === 1 ? "is a raise" : "are raises"} after a kill. `,
    jobs.length > FIRST_CHANGES && "The three below gain most.",
  ];
}

function changesSection(view) {
  const jobs = view.jobs.filter((job) => job.options.length > 0).sort((a, b) => b.priority - a.priority);
  return section("changes", "What to change first",
    html("p", { class: "lead" },
      jobs.length > 0 ? totalGain(view.total, jobs) : "No change is suggested. The table of jobs says why for each."),
    jobs.slice(0, FIRST_CHANGES).map((job, index) => changeCard(job, index, view)));
}

function toggleEvidence(button, job) {
  const row = button.closest("tr");
  const open = button.getAttribute("aria-expanded") === "false";
  button.setAttribute("aria-expanded", open);
  if (open) {
    row.after(html("tr", { class: "evidence" },
      html("td", { colspan: row.cells.length }, job.options.length > 0 && copyable(job), evidence(job, true))));
  } else {
    row.nextElementSibling.remove();
  }
}

/** @returns {Column} */
function measureColumn(measure) {
  const cell = (job) => {
    const runs = job.measures[measure.key];
    return [
      runs.count > 0 && runStrip(measure, runs),
      html("span", {}, measure.format(runs.max)), " ",
      html("span", { class: "faint" }, `of ${measure.format(runs.asked)}`),
    ];
  };
  return { title: measure.title, look: "measure", value: (job) => job.measures[measure.key].max, cell };
}

function jobsSection(view, jobs) {
  const name = (job) => [
    html("button", { "aria-expanded": false, click: (event) => toggleEvidence(event.currentTarget, job) }, breakable(job.name)),
    small(view.user == null && [userLink(job.user), " · "], count(job.runs, "run"), job.name === "*" && " with names that vary"),
  ];
  const suggested = {
    title: "Suggested",
    look: "suggestion",
    value: (job) => (job.options.length > 0 ? MEASURES.map(({ key }) => job.measures[key].suggested) : null),
    cell: (job) => [job.options.length > 0 && options(job), job.reasons.map((reason) => small(unbroken(reason)))],
  };
  const gain = {
    title: "Gain",
    look: "gain",
    value: (job) => (job.options.length > 0 ? job.priority : null),
    cell: (job) => gains(job).map(([figure, what]) => small(html("b", {}, figure), " ", what.replace(" freed", ""))),
  };
  const known = ({ key }) => jobs.some((job) => job.measures[key].count > 0 || (key === "cpus" && job.cpus_requested));
  return section("jobs", "Kinds of job",
    faint("A bar is the latest run's request, with a tick for each run's use and a green mark at the suggestion. Under it ",
      "is the most that any run used, which can exceed that request. ", html("span", { class: "screen" }, "A name opens its evidence."),
      jobs.some((job) => job.name.includes("*")) && " A * stands for the part of a name that differs between runs.",
      view.account != null && view.user == null && " A kind also counts its runs under other accounts."),
    table("Kinds of job", jobs, [
      textColumn("Job", "name", name),
      suggested,
      ifAny(jobs, gain),
      ...MEASURES.filter(known).map(measureColumn),
      ifAny(jobs, numberColumn("GPU-hours", "gpu_hours")),
      numberColumn("Kills", "kills"),
      wasteColumn(view),
    ]));
}

function scalingSection(view) {
  const jobs = view.jobs.filter((job) => job.scaling).sort((a, b) => b.cpu_hours - a.cpu_hours);
  const figure = ({ name, user, scaling: { knee, points } }) => {
    const verdict = knee ? `Gains little past ${count(knee, "CPU")}.` : `Still gains at ${points.at(-1)[0]} CPUs.`;
    return html("figure", { class: "card" },
      html("figcaption", {}, html("b", {}, name), view.user == null && [" (", userLink(user), ")"], " ", verdict),
      scalingChart(verdict, points));
  };
  return jobs.length > 0 && section("scaling", "Scaling",
    faint("Speed-up against CPUs, for the costliest jobs whose runs on several counts appear to have done the same work. ",
      "The dashed line is a perfect speed-up."),
    html("div", { class: "figures" }, jobs.slice(0, MOST_CURVES).map(figure)));
}
