package sadvise.scheduler;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.Request;
import sadvise.scheduler.convert.ForeignScript;
import sadvise.scheduler.foreign.ForeignAmounts;
import sadvise.scheduler.foreign.Scheduler;
import sadvise.scheduler.foreign.WholeJobUsage;
import sadvise.scheduler.lsf.LsfMemory;
import sadvise.scheduler.slurm.accounting.JobExitCode;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.script.text.Words;

/** One job's report in an LSF output file, taken a line at a time. */
final class LsfReport {
    private static final Pattern SUBJECT =
            Pattern.compile("Subject: Job (\\d{1,18})(?:\\[(\\d{1,9})])?: <(.*?)> (?:in cluster <([^>]*)> )?\\w+.*");
    private static final Pattern SUBMITTED = Pattern.compile(
            "Job <(.*)> was submitted from host <[^>]*> by user <([^>]*)>(?: in cluster <([^>]*)>)?(?: at (.*))?.*");
    private static final Pattern QUEUE = Pattern.compile("in queue <([^>]*)>");
    private static final Pattern HOST =
            Pattern.compile("(?:Job was executed on host\\(s\\) )?<(?:(\\d{1,6})\\*)?([\\w.-]+)>(?:,.*)?");
    private static final Pattern TIMESTAMP = Pattern.compile("(Started|Terminated|Results reported) (?:at|on) (.*)");
    private static final Pattern EXITED =
            Pattern.compile("Exited with (?:exit code (\\d{1,4})|signal termination: (\\d{1,3})?).*");
    private static final Pattern FIGURE = Pattern.compile("([A-Z][A-Za-z ]{2,30}?) {0,40}: *+(.*)");
    private static final Pattern SECONDS = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,9})?) sec\\.?");
    private static final DateTimeFormatter DATE = DateTimeFormatter.ofPattern("MMM d HH:mm:ss uuuu", Locale.US);
    private static final int MAX_SCRIPT_CHARS = 1 << 16;
    private static final int MAX_SLOTS = 1 << 24;

    private final Map<String, Instant> timestamps = new HashMap<>();
    private final Map<String, String> figures = new HashMap<>();
    private final Set<String> hosts = new HashSet<>();
    private final StringBuilder script = new StringBuilder();
    private String id = "";
    private String name = "";
    private String user = "";
    private String cluster = "lsf";
    private String queue = "";
    private String termination = "";
    private int slots;
    private @Nullable JobExitCode exit;
    private Part part = Part.HEAD;

    private enum Part {
        HEAD,
        HOSTS,
        SCRIPT,
        FIGURES
    }

    /** Whether the resource usage summary has begun. */
    boolean hasSummary() {
        return part == Part.FIGURES;
    }

    /** Whether a line goes on with the summary. */
    static boolean isFigure(String line) {
        return line.isEmpty()
                || line.startsWith("(")
                || (FIGURE.matcher(line).matches()
                        && !line.startsWith("Sender:")
                        && !line.startsWith("Subject:")
                        && !line.startsWith("Resource usage"));
    }

    /** Takes the next line, without the space around it. */
    void addLine(String line) {
        if (part == Part.FIGURES) {
            Matcher figure = FIGURE.matcher(line);
            if (figure.matches()) {
                figures.putIfAbsent(figure.group(1).toLowerCase(Locale.ROOT), figure.group(2));
            }
        } else if (line.startsWith("Resource usage summary")) {
            part = Part.FIGURES;
        } else if (part == Part.SCRIPT) {
            if (line.startsWith("-".repeat(60))) {
                part = Part.HEAD;
            } else if (script.length() < MAX_SCRIPT_CHARS) {
                script.append(line).append('\n');
            }
        } else if (line.startsWith("# LSBATCH: User input")) {
            part = Part.SCRIPT;
        } else {
            head(line);
        }
    }

    private void head(String line) {
        Matcher host = HOST.matcher(line);
        boolean namesHost = host.matches() && (part == Part.HOSTS || line.startsWith("Job"));
        part = namesHost ? Part.HOSTS : Part.HEAD;
        Matcher inQueue = QUEUE.matcher(line);
        Matcher subject = SUBJECT.matcher(line);
        Matcher submitted = SUBMITTED.matcher(line);
        Matcher moment = TIMESTAMP.matcher(line);
        Matcher exited = EXITED.matcher(line);
        if (namesHost) {
            hosts.add(host.group(2));
            slots = Math.min(MAX_SLOTS, slots + (host.group(1) == null ? 1 : Integer.parseInt(host.group(1))));
            queue = inQueue.find() ? inQueue.group(1) : queue;
        } else if (subject.matches()) {
            id = subject.group(1) + (subject.group(2) == null ? "" : "_" + subject.group(2));
            name = subject.group(3);
        } else if (submitted.matches()) {
            name = submitted.group(1);
            user = submitted.group(2);
            cluster = Objects.requireNonNullElse(submitted.group(3), cluster);
            timestamp("Submitted", Objects.requireNonNullElse(submitted.group(4), ""));
        } else if (moment.matches()) {
            timestamp(moment.group(1), moment.group(2));
        } else if (line.startsWith("TERM_") && line.contains(":")) {
            termination = line.substring(0, line.indexOf(':'));
        } else if (line.startsWith("Successfully completed")) {
            exit = JobExitCode.NONE;
        } else if (exited.matches()) {
            exit = exited.group(1) != null
                    ? new JobExitCode(Integer.parseInt(exited.group(1)), 0)
                    : new JobExitCode(0, exited.group(2) == null ? 9 : Integer.parseInt(exited.group(2)));
        }
    }

    /** The report names no zone, so times are taken as UTC. One that cannot be read is unknown. */
    private void timestamp(String what, String text) {
        String date = Words.split(text).stream().skip(1).collect(Collectors.joining(" "));
        try {
            timestamps.put(what, LocalDateTime.parse(date, DATE).toInstant(ZoneOffset.UTC));
        } catch (DateTimeParseException notADate) {
            timestamps.remove(what);
        }
    }

    /**
     * The job. Its time limit is in no figure, so it comes from the copy of the script.
     *
     * @param fallbackId for a summary that was saved without the head of its report
     */
    JobRecord toJob(String fallbackId, LsfMemory site) throws InputException {
        Request asked = new ForeignScript(script.toString(), Scheduler.LSF, site, "").request();
        EffectiveRequest effective = EffectiveRequest.of(asked, Cluster.UNKNOWN);
        Instant start = timestamps.get("Started");
        Instant end = timestamps.getOrDefault("Terminated", timestamps.get("Results reported"));
        Duration cpuTime = seconds("cpu time");
        Duration elapsed = seconds("run time");
        Memory peak = size("max memory");
        if (cpuTime == null && elapsed == null && peak == null) {
            throw new InputException("its resource usage summary has no figures");
        }
        if (elapsed == null && start != null && end != null && !end.isBefore(start)) {
            elapsed = Duration.between(start, end);
        }
        Memory requested = size("total requested memory");
        int cpus = slots > 0
                ? slots * Math.min(Integer.MAX_VALUE / MAX_SLOTS, Objects.requireNonNullElse(asked.cpusPerTask(), 1))
                : asked.ntasks() == null ? 0 : effective.cpus();
        Allocation held = new Allocation(
                cpus,
                hosts.isEmpty() ? effective.nodes() : hosts.size(),
                effective.gpus(),
                requested == null || requested.isZero() ? effective.totalMemory() : requested,
                asked.time());
        String number = id.isEmpty() ? fallbackId : id;
        RunState state = state();
        Run run = new Run(
                cluster,
                number,
                number,
                user,
                asked.account(),
                queue,
                "",
                name(asked),
                state,
                timestamps.getOrDefault("Submitted", start),
                null,
                start,
                end,
                elapsed,
                held,
                WholeJobUsage.of(cpuTime, peak, elapsed, held),
                CommandSignature.UNKNOWN);
        return new JobRecord(
                run, state.name(), Objects.requireNonNullElse(exit, JobExitCode.NONE), "", "", List.of(), List.of());
    }

    /** LSF names a job that has no -J by its commands, which may hold a password. */
    private String name(Request asked) {
        String commands = script.toString();
        boolean isCommands = name.startsWith("#")
                || name.contains(";")
                || (name.contains(" ")
                        && !name.equals(asked.name())
                        && commands.contains(name.substring(0, name.indexOf(' ') + 1)));
        return isCommands
                ? HistoryFiles.nameOfUnnamed(commands)
                : name.isEmpty() ? asked.name() : name.replaceFirst("\\[[\\d,:-]*+].*", "");
    }

    private RunState state() {
        return switch (termination.replaceFirst("^TERM_(?:FORCE_)?", "")) {
            case "" ->
                exit == null ? RunState.UNKNOWN : exit.equals(JobExitCode.NONE) ? RunState.COMPLETED : RunState.FAILED;
            case "MEMLIMIT", "SWAP" -> RunState.OUT_OF_MEMORY;
            case "RUNLIMIT" -> RunState.TIMEOUT;
            case "OWNER", "ADMIN", "BUCKET_KILL" -> RunState.CANCELLED;
            case "PREEMPT" -> RunState.PREEMPTED;
            case "REQUEUE_OWNER", "REQUEUE_ADMIN" -> RunState.REQUEUED;
            default -> RunState.OTHER;
        };
    }

    private @Nullable Duration seconds(String figure) throws InputException {
        String text = figures.getOrDefault(figure, "-");
        Matcher match = SECONDS.matcher(text);
        if (match.matches()) {
            return Duration.ofMillis(Math.round(Double.parseDouble(match.group(1)) * 1000));
        }
        requireUnknown(figure, text, "a number of seconds");
        return null;
    }

    private @Nullable Memory size(String figure) throws InputException {
        String text = figures.getOrDefault(figure, "-");
        Memory size = text.matches(".*[A-Za-z]") ? ForeignAmounts.size(text, 1) : null;
        if (size == null) {
            requireUnknown(figure, text, "a size with its unit");
        }
        return size;
    }

    private static void requireUnknown(String figure, String text, String expected) throws InputException {
        if (!text.equals("-")) {
            throw new InputException("its " + figure + " is not " + expected);
        }
    }
}
