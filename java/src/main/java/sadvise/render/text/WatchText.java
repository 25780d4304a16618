package sadvise.render.text;

import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Locale;
import java.util.stream.Collectors;
import sadvise.job.Memory;
import sadvise.job.Plural;
import sadvise.job.SlurmOption;
import sadvise.notify.MessagePart;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.LocalTimes;
import sadvise.system.terminal.TerminalStyle;

/** What an owner is told of a running job, or of work on a login node. */
final class WatchText {
    private static final String SHARED_ENTRY =
            "The same may hold for other tasks of its array; only the latest is named.";

    /** What was seen, what to do, and a command to paste, which may be empty. */
    private record Lines(String seen, String remedy, String command) {}

    private WatchText() {}

    static String of(MessagePart.Watched part, TerminalStyle style) {
        Lines lines = lines(part);
        return new AdviceText(style).line(lines.seen)
                + (isOfArrayTask(part) ? style.paragraph(SHARED_ENTRY, 2, 2) : "")
                + style.paragraph(lines.remedy, 2, 2)
                + (lines.command.isEmpty() ? "" : "    " + Escapes.text(lines.command) + "\n");
    }

    private static boolean isOfArrayTask(MessagePart.Watched part) {
        return (part instanceof MessagePart.IdleJob idle && idle.job().contains("_"))
                || (part instanceof MessagePart.IdleJobCancelled cancelled
                        && cancelled.job().contains("_"))
                || (part instanceof MessagePart.LowMemory low && low.job().contains("_"));
    }

    private static Lines lines(MessagePart.Watched part) {
        if (part instanceof MessagePart.IdleJob idle) {
            return idle(idle);
        }
        if (part instanceof MessagePart.IdleJobCancelled cancelled) {
            return new Lines(
                    title(cancelled.job(), cancelled.name())
                            + " was cancelled: its GPUs stayed idle after two warnings",
                    "Run the parts that need no GPU in a job without one, or ask the admins for an exemption.",
                    "");
        }
        if (part instanceof MessagePart.LowMemory low) {
            return new Lines(
                    title(low.job(), low.name()) + " is using " + Memory.ofMib(low.usedMib()) + " of its "
                            + Memory.ofMib(low.limitMib()) + " of memory" + (low.nodes() > 1 ? " per node" : ""),
                    "It is killed if it needs more, and a running job's memory cannot be raised. Save its work if you can.",
                    "");
        }
        MessagePart.LoginNodeWork work = (MessagePart.LoginNodeWork) part;
        return new Lines(
                String.format(
                        Locale.ROOT,
                        "your %s%s has been running on the login node %s for %s with %.1f cores and %s of memory",
                        work.program(),
                        work.processes() > 1 ? " (" + work.processes() + " processes)" : "",
                        work.host(),
                        period(work.minutes()),
                        work.cores(),
                        Memory.ofMib(work.mib())),
                "That slows down everyone who is logged in. This gives you a shell on a compute node that fits it:",
                work.srun().stream()
                        .map(SlurmOption::toString)
                        .collect(Collectors.joining(" ", "srun ", " --pty bash")));
    }

    private static Lines idle(MessagePart.IdleJob job) {
        String seen = switch (job.what()) {
            case GPUS -> " has not used its " + (job.held() == 1 ? "GPU" : job.held() + " GPUs");
            case SESSION -> " is interactive, and has been idle";
            case NODES ->
                job.idle() < job.held()
                        ? " has run nothing on " + job.idle() + " of its " + job.held() + " nodes"
                        : " has used almost no CPU time and moved no data";
        };
        String remedy = job.warning() > 0
                ? (job.warning() == 1 ? "This is the first of two warnings." : "This is the last warning.")
                        + " If it stays idle, the site cancels it at "
                        + LocalTimes.local(Instant.ofEpochSecond(job.cancelAt()), Clock.system(ZoneId.systemDefault()))
                        + " or soon after. To end it yourself:"
                : job.idle() < job.held()
                        ? "Only srun or an MPI launcher starts work on the other nodes. To end it:"
                        : "Other jobs could use what it holds. If it is stuck or no longer needed:";
        return new Lines(
                title(job.job(), job.name()) + seen + " for " + period(job.minutes()), remedy, "scancel " + job.job());
    }

    private static String title(String job, String name) {
        return "job " + job + " (" + name + ")";
    }

    private static String period(long minutes) {
        return minutes < 120 ? Plural.of(Math.max(1, minutes), "minute") : Plural.of(minutes / 60, "hour");
    }
}
