// What was held and used: in total, by account, user and partition, over time, and by size of node.

function totalsSection({ total }) {
  const used = (share, label, colour, detail) =>
    share != null && tile(percent(share), label, meter(share, colour), small(detail));
  const measured = total.measured_cpu_hours / total.cpu_hours;
  const missing = listed([total.mem_efficiency == null && "memory", total.cpu_efficiency == null && "CPUs",
    total.time_efficiency == null && "time limits"]);
  return section("totals", "What the jobs used",
    tiles(
      tile(amount(total.cpu_hours), "CPU-hours held", small(`by ${count(total.runs, "job")}`)),
      total.gpu_hours > 0 && tile(amount(total.gpu_hours), "GPU-hours held"),
      used(total.mem_efficiency, "of memory used", "memory", `of ${amount(total.mem_gib_hours)} GiB-hours measured`),
      used(total.cpu_efficiency, "of CPUs busy", "cpus",
        measured < 0.995 ? `measured on ${percent(measured)} of the CPU-hours` : "on average"),
      used(total.time_efficiency, "of time limits used", "time", "weighed by CPUs"),
      tile(amount(total.kills), "killed at a limit",
        small(`${amount(total.oom_kills)} for memory, ${amount(total.timeouts)} for time`))),
    missing && faint(`Accounting does not show how much of their ${missing} the jobs used.`));
}

const wasteColumn = (view) => numberColumn(view.isTop ? "Share of waste" : "Share of site's waste", "waste_share", percent);

/** A table of use with a row for each account, user or partition. */
function groupsSection(view, id, title, rows, first) {
  return rows.length > 0 && section(id, title, table(title, rows, [
    first,
    numberColumn("Jobs", "runs"),
    numberColumn("CPU-hours", "cpu_hours"),
    ifAny(rows, numberColumn("GPU-hours", "gpu_hours")),
    ifAny(rows, shareColumn("Memory used", "mem_efficiency", "memory")),
    ifAny(rows, shareColumn("CPUs busy", "cpu_efficiency", "cpus")),
    ifAny(rows, shareColumn("Time limits used", "time_efficiency", "time")),
    ifAny(rows, numberColumn("GiB-hours to gain", "gain_mem_gib_hours")),
    ifAny(rows, numberColumn("CPU-hours to gain", "gain_cpu_hours")),
    numberColumn("Kills", "kills"),
    wasteColumn(view),
  ]));
}

function periodsSection(periods, length) {
  const label = (row) => row.start.slice(0, { year: 4, month: 7 }[length] ?? 10);
  const figure = (title, colour, held, efficiency, unit) => {
    const bars = periods.map((row) => {
      const asked = held(row) ?? 0;
      return { label: label(row), asked, used: asked * (row[efficiency] ?? 0) };
    });
    return periods.some((row) => row[efficiency] != null) && html("figure", { class: "card" },
      html("figcaption", {}, html("b", {}, title)),
      periodChart(`${title} by ${length}`, colour, bars, unit ? (top) => `${amount(top)} ${unit}` : percent));
  };
  const figures = [
    figure("Memory", "memory", (row) => row.mem_gib_hours, "mem_efficiency", "GiB-hours"),
    figure("CPUs", "cpus", (row) => row.measured_cpu_hours, "cpu_efficiency", "CPU-hours"),
    figure("Time limits", "time", (row) => (row.time_efficiency == null ? 0 : 1), "time_efficiency"),
  ];
  return periods.length > 1 && figures.some(Boolean) && section("periods", "Over time",
    faint(`What measured jobs asked for, in grey, and the part that they used, by the ${length} of their submission.`),
    html("div", { class: "figures" }, figures));
}

function tiersSection(tiers) {
  const fromNodes = tiers.some((tier) => tier.nodes != null);
  const jobs = sum(tiers, "jobs_by_request");
  const share = (title, field, colour) =>
    numberColumn(title, field, (number) => [amount(number), meter(number / jobs, colour)]);
  const size = { title: "Memory per node", look: "size", value: (tier) => tier.mem_mb ?? Number.MAX_VALUE,
    cell: (tier) => (tier.mem_mb == null ? "more than any node" : `up to ${memory(tier.mem_mb)}`) };
  return jobs > 0 && section("tiers", "Memory tiers",
    faint("Jobs by the smallest size that holds their request, and their peak. ",
      fromNodes ? "Each step up leaves fewer nodes to start on." : "The nodes are unknown, so the sizes are powers of two."),
    table("Memory tiers", tiers, [
      size,
      fromNodes && numberColumn("Nodes that large", "nodes"),
      share("Jobs by request", "jobs_by_request", "plain"),
      share("Jobs by peak", "jobs_by_peak", "memory"),
    ]));
}
