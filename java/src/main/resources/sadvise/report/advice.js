// What advice saved and cost: from the record if there is one, and otherwise from a replay.

const userColumn = (view) => view.user == null && textColumn("User", "user", (row) => userLink(row.user));

function followedSection(view, rows) {
  const total = (field) => sum(rows, field);
  const savedTime = total("saved_time_cpu_hours");
  const saved = (field, label) => total(field) > 0 && tile(amount(total(field)), label);
  return section("advice", "Advice followed",
    faint("From sadvise's record of submissions. Similar submissions in a row with the same advice count once. ",
      "Savings are those of the runs that took a cut and were not killed by it."),
    tiles(
      tile(`${amount(total("applied") + total("followed"))} of ${amount(total("given"))}`, "applied or followed",
        small(`${amount(total("not_followed"))} not followed, ${amount(total("too_soon"))} too soon to say`)),
      saved("saved_mem_gib_hours", "GiB-hours saved"),
      saved("saved_cpu_hours", "CPU-hours saved"),
      savedTime > 0 && tile(percent(savedTime / (savedTime + view.total.time_limit_cpu_hours)), "of time limits saved"),
      tile(amount(total("kills")), "killed after advice", small(`${amount(total("lost_cpu_hours"))} CPU-hours lost`))),
    view.user == null && table("Advice by user", rows, [
      userColumn(view),
      numberColumn("Advised", "given"),
      numberColumn("Applied", "applied"),
      numberColumn("Followed", "followed"),
      numberColumn("Not followed", "not_followed"),
      numberColumn("GiB-hours saved", "saved_mem_gib_hours"),
      numberColumn("CPU-hours saved", "saved_cpu_hours"),
      numberColumn("Kills", "kills"),
      numberColumn("CPU-hours lost", "lost_cpu_hours"),
    ]));
}

/** A size or a time. The two cannot be compared, so each sorts among its own kind. */
function limitColumn(title, field) {
  const each = (row) => (row.option === "mem-per-cpu" ? " per CPU" : "");
  return {
    title,
    look: "number",
    value: (row) => [row[`${field}_mb`], row[`${field}_s`]],
    cell: (row) => (row.resource === "memory" ? memory(row[`${field}_mb`]) + each(row) : duration(row[`${field}_s`])),
  };
}

function killsSection(view, rows) {
  return section("kills", "Kills after advice",
    faint(`${rows.length > 0 ? count(rows.length, "job") : "No job"} died at a limit that sadvise had advised or set.`),
    rows.length > 0 && table("Kills after advice", rows, [
      textColumn("Job", "job_id"),
      userColumn(view),
      textColumn("Ended", "ended"),
      textColumn("Ran out of", "resource"),
      textColumn("The cut was", "cut"),
      limitColumn("First asked", "asked"),
      limitColumn("Cut to", "cut_to"),
    ]));
}

function rescuesSection(view, all, guarded) {
  const rows = all.filter((row) => ["user", "account"].every((field) => view[field] == null || row[field] === view[field]));
  return (guarded || rows.length > 0) && section("rescues", "What the guard rescued",
    faint(rows.length > 0
      ? `The guard saved ${count(rows.length, "job")} from a cut that was too deep, with ${amount(sum(rows, "cpu_hours"))} CPU-hours of work.`
      : "No rescue of these jobs is on record."),
    rows.length > 0 && table("What the guard rescued", rows, [
      textColumn("Job", "job_id", (row) => [row.job_id, small(row.name)]),
      userColumn(view),
      textColumn("Rescued", "rescued"),
      textColumn("Ran out of", "resource"),
      limitColumn("Cut to", "cut_to"),
      limitColumn("Given back", "restored"),
      numberColumn("CPU-hours", "cpu_hours"),
    ]));
}

function replaySection(rows, users) {
  const figures = (resource, what) => {
    const total = (field) => sum(rows.filter((row) => row.resource === resource), field);
    const saved = total("unused_before") > 0 ? 1 - total("unused_after") / total("unused_before") : 0;
    return total("jobs") > 0 && [
      tile(percent(Math.abs(saved)), `${saved < 0 ? "more" : "less"} unused ${what}`,
        small(`from cuts to ${amount(total("cut"))} of ${count(total("jobs"), "job")}`)),
      tile(amount(total("killed")), `killed by a ${resource} cut`,
        total("died") > 0 && small(`${amount(total("warned"))} of the ${amount(total("died"))} that died at their own limit were warned`)),
    ];
  };
  return rows.length > 0 && section("advice", "What advice would have saved and cost",
    faint("This is a replay, as no advice is on record. Each job is judged on what was known at its submission, and ",
      "takes every suggestion. A job that a cut would have killed counts as all waste.",
      users.some((user) => user.runs > data.maxReplayed) && ` Only a user's latest ${amount(data.maxReplayed)} jobs are replayed.`),
    tiles(figures("memory", "memory"), figures("time", "time")));
}

/** The record of advice is kept by user, so an account has none of its own. */
function adviceSections(view, tables) {
  const own = (rows) => rows.filter((row) => view.user == null || row.user === view.user);
  if (view.account != null && view.user == null) {
    return [];
  }
  return own(tables.advice).length > 0
    ? [followedSection(view, own(tables.advice)), killsSection(view, own(tables.kills))]
    : [replaySection(own(tables.replay), own(tables.users))];
}
