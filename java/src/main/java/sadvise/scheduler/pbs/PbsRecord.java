package sadvise.scheduler.pbs;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.job.Memory;
import sadvise.job.TimeLimit;
import sadvise.scheduler.foreign.ForeignAmounts;
import sadvise.scheduler.foreign.WholeJobUsage;
import sadvise.scheduler.slurm.accounting.JobExitCode;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.script.text.Words;

/** The attributes of the record that PBS or Torque writes when a job ends. */
final class PbsRecord {
    private static final Pattern ID = Pattern.compile("(\\d{1,18})(?:\\[(\\d{0,9})]|-(\\d{1,9}))?(?:\\.(.*))?");
    private static final long LAST_SECOND = 253_402_300_799L;
    /** PBS adds 256 to the number of the signal that ended a job, and a shell 128. */
    private static final int SIGNALLED = 128;

    private static final int SIGTERM = 15;
    private static final int PRO_OVER_VMEM = -26;
    private static final int PRO_OVER_MEM = -27;
    private static final int PRO_OVER_WALLTIME = -29;
    private static final int TORQUE_OVER_MEM = -10;
    private static final int TORQUE_OVER_WALLTIME = -11;

    private final Matcher id;
    private final Map<String, String> attributes = new HashMap<>();

    /** Throws if the record has no job id or no exit status, as when it is cut short. */
    PbsRecord(String jobId, String text) throws InputException {
        id = ID.matcher(jobId);
        if (!id.matches()) {
            throw new InputException("its job id is not one");
        }
        for (int at = 0; at < text.length(); ) {
            int equals = text.indexOf('=', at);
            if (equals < 0) {
                break;
            }
            int value = equals + 1;
            boolean quoted = text.startsWith("\"", value) || text.startsWith("'", value);
            int close = quoted ? text.indexOf(text.charAt(value), value + 1) : -1;
            int end = close >= 0 ? close : text.indexOf(' ', value);
            end = end < 0 ? text.length() : end;
            String name = text.substring(at, equals);
            attributes.putIfAbsent(
                    name.substring(name.lastIndexOf(' ') + 1),
                    text.substring(close >= 0 ? value + 1 : value, end).strip());
            at = end + 1;
        }
        if (!text("Exit_status").matches("-?\\d{1,9}")) {
            throw new InputException("it has no Exit_status");
        }
    }

    /** Whether it sums up an array, each of whose tasks has a record of its own. */
    boolean isOfWholeArray() {
        return "".equals(id.group(2));
    }

    /** Throws if a size or a time in it is not one. */
    JobRecord toJob(boolean deleted) throws InputException {
        String index = id.group(2) != null ? id.group(2) : id.group(3);
        String number = id.group(1) + (index == null ? "" : "_" + index);
        String name = text("jobname");
        Instant start = instant("start");
        Instant end = instant("end");
        Duration elapsed = time("resources_used.walltime");
        if (elapsed == null && start != null && end != null && !end.isBefore(start)) {
            elapsed = Duration.between(start, end);
        }
        Allocation held = allocation();
        Memory peak = size("resources_used.mem");
        int status = Integer.parseInt(text("Exit_status"));
        RunState state = state(status, deleted, elapsed, peak, held);
        Run run = new Run(
                Objects.requireNonNullElse(id.group(4), "pbs"),
                number,
                number,
                text("user"),
                !text("account").isEmpty() || text("project").startsWith("_pbs") ? text("account") : text("project"),
                text("queue"),
                "",
                // Torque adds the index to the name of each task of an array.
                index != null && name.endsWith("-" + index)
                        ? name.substring(0, name.length() - index.length() - 1)
                        : name,
                state,
                instant("ctime") != null ? instant("ctime") : instant("qtime"),
                instant("etime"),
                start,
                end,
                elapsed,
                held,
                WholeJobUsage.of(time("resources_used.cput"), peak, elapsed, held),
                CommandSignature.UNKNOWN);
        return new JobRecord(
                run,
                state.name(),
                status > 2 * SIGNALLED ? new JobExitCode(0, status % SIGNALLED) : new JobExitCode(status, 0),
                "",
                "",
                List.of(),
                List.of());
    }

    private Allocation allocation() throws InputException {
        PbsChunks chunks = PbsChunks.parse(
                text(attributes.containsKey("Resource_List.select") ? "Resource_List.select" : "Resource_List.nodes"));
        int hosts = (int) Words.split(text("exec_host"), '+').stream()
                .map(part -> Words.before(part, '/'))
                .distinct()
                .count();
        int nodes = firstKnown(
                hosts,
                count("unique_node_count"),
                count("Resource_List.nodect"),
                chunks == null ? 0 : chunks.count(),
                1);
        int cpus = firstKnown(
                count("total_execution_slots"),
                isPro() || chunks == null || chunks.cpus() == 0 ? count("Resource_List.ncpus") : 0,
                count("Resource_List.procs"),
                chunks == null ? 0 : chunks.count() * Math.max(1, chunks.cpus()),
                count("resources_used.ncpus"),
                Words.split(text("exec_host"), '+').size());
        Memory memory = size("Resource_List.mem");
        Memory perCpu = size("Resource_List.pmem");
        if (memory == null && chunks != null && chunks.memory() != null) {
            memory = chunks.memory().times(chunks.count());
        } else if (memory == null) {
            memory = perCpu != null ? perCpu.times(Math.max(1, cpus)) : size("Resource_List.vmem");
        }
        Duration limit = time("Resource_List.walltime");
        return new Allocation(
                cpus,
                nodes,
                firstKnown(count("Resource_List.ngpus"), chunks == null ? 0 : chunks.count() * chunks.gpus()),
                memory == null || memory.isZero() ? null : memory,
                limit == null || limit.isZero() ? null : TimeLimit.covering(limit));
    }

    /** The two give other meanings to the same negative statuses. Older releases only send a signal at a limit. */
    private RunState state(
            int status, boolean deleted, @Nullable Duration elapsed, @Nullable Memory peak, Allocation held)
            throws InputException {
        Duration limit = time("Resource_List.walltime");
        if (status == 0) {
            return RunState.COMPLETED;
        }
        if (isPro() ? status == PRO_OVER_MEM || status == PRO_OVER_VMEM : status == TORQUE_OVER_MEM) {
            return RunState.OUT_OF_MEMORY;
        }
        if (status == (isPro() ? PRO_OVER_WALLTIME : TORQUE_OVER_WALLTIME)) {
            return RunState.TIMEOUT;
        }
        boolean killed = status > SIGNALLED;
        if (killed && limit != null && !limit.isZero() && elapsed != null && elapsed.compareTo(limit) >= 0) {
            return RunState.TIMEOUT;
        }
        if (killed && deleted) {
            return RunState.CANCELLED;
        }
        if (killed && peak != null && held.memory() != null && !held.memory().exceeds(peak)) {
            return RunState.OUT_OF_MEMORY;
        }
        return status < 0
                ? RunState.OTHER
                : status > 2 * SIGNALLED && status % SIGNALLED == SIGTERM ? RunState.CANCELLED : RunState.FAILED;
    }

    private boolean isPro() {
        return attributes.containsKey("exec_vnode")
                || attributes.containsKey("Resource_List.select")
                || attributes.containsKey("resources_used.cpupercent");
    }

    private String text(String name) {
        return attributes.getOrDefault(name, "");
    }

    private int count(String name) {
        return Objects.requireNonNullElse(ForeignAmounts.count(text(name)), 0);
    }

    private @Nullable Memory size(String name) throws InputException {
        return checked(name, ForeignAmounts.size(text(name), 1), "size");
    }

    private @Nullable Duration time(String name) throws InputException {
        return checked(name, ForeignAmounts.pbsTime(text(name)), "length of time");
    }

    private <T> @Nullable T checked(String name, @Nullable T value, String kind) throws InputException {
        if (value == null && attributes.containsKey(name)) {
            throw new InputException("its " + name + " is not a " + kind);
        }
        return value;
    }

    private @Nullable Instant instant(String name) {
        long second = text(name).matches("\\d{1,12}") ? Long.parseLong(text(name)) : 0;
        return second == 0 || second > LAST_SECOND ? null : Instant.ofEpochSecond(second);
    }

    private static int firstKnown(int... counts) {
        return IntStream.of(counts).filter(count -> count > 0).findFirst().orElse(0);
    }
}
