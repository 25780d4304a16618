package sadvise.scheduler.slurm;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import sadvise.history.Run;
import sadvise.scheduler.slurm.accounting.JobAssembler;
import sadvise.scheduler.slurm.accounting.JobRecord;
import sadvise.scheduler.slurm.accounting.ReadSummary;

/** The live job database. A query that fails, or stops part-way, throws: what it had passed on is then incomplete. */
public final class Sacct {
    private static final Duration TIMEOUT = Duration.ofMinutes(5);
    private static final Duration ONE_JOB_TIMEOUT = Duration.ofSeconds(30);
    private static final Duration SILENCE = Duration.ofSeconds(3);
    private static final Duration NARROWEST_WINDOW = Duration.ofMinutes(10);
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final List<String> FIELDS = List.of("""
            JobIDRaw JobID Cluster User Account Partition QOS State ExitCode Reason Submit Eligible Start End ElapsedRaw
            TimelimitRaw ReqCPUS AllocCPUS NNodes NTasks ReqMem ReqTRES AllocTRES TotalCPU MaxRSS TRESUsageInTot
            TRESUsageOutTot NodeList JobName WorkDir SubmitLine""".split("\\s+"));

    /** A window alone misses a job that has just died, until its start arrives some seconds later. States do not. */
    private static final String ANY_STATE = "--state=PD,R,CD,F,CA,TO,OOM,NF,PR,BF,DL,RQ,RS,RV";

    private final SlurmCommands slurm;
    private final List<String> fields;

    public Sacct(SlurmCommands slurm) {
        this(slurm, FIELDS);
    }

    private Sacct(SlurmCommands slurm, List<String> fields) {
        this.slurm = slurm;
        this.fields = fields;
    }

    /**
     * Slurm for a person who is waiting. sacct prints nothing until it has every row, so a large query is as silent as
     * one that hangs. A query for next to nothing tells them apart: the wait goes on as long as that is answered.
     *
     * @param notes is told once that the wait is long
     */
    public static SlurmCommands watched(SlurmCommands slurm, Consumer<String> notes) {
        AtomicBoolean told = new AtomicBoolean();
        return slurm.watched(new SilenceWatch(SILENCE, () -> {
            if (!told.getAndSet(true)) {
                notes.accept("waiting for sacct, which has printed nothing for " + SILENCE.toSeconds() + " s");
            }
            try {
                slurm.run(List.of("sacct", "--noheader", "--allocations", "--format=JobID", "--starttime=now-1"));
                return true;
            } catch (SlurmException e) {
                return e.kind() != SlurmException.Kind.TIMED_OUT;
            }
        }));
    }

    /**
     * The same, leaving each run's QOS unknown. To name it, sacct opens one more connection to slurmdbd, which adds
     * 85 ms to the other 195 (Slurm 22.05): more than a waiting submission has.
     */
    public Sacct withoutQos() {
        return without("QOS");
    }

    /** The same, without GPUs, disk use or exact peaks either. That saves another connection, and is enough to see a kill. */
    public Sacct withoutTres() {
        return without("QOS|.*TRES.*");
    }

    private Sacct without(String pattern) {
        return new Sacct(
                slurm, FIELDS.stream().filter(field -> !field.matches(pattern)).toList());
    }

    /**
     * Passes on each run that was eligible, running or ended in a window.
     *
     * @param user null for all users that the caller may see
     */
    public ReadSummary runs(@Nullable String user, Instant from, Instant to, Consumer<Run> runs) throws SlurmException {
        return jobs(user, from, to, job -> runs.accept(job.run()));
    }

    /** As {@link #runs}, with the steps. */
    public ReadSummary jobs(@Nullable String user, Instant from, Instant to, Consumer<JobRecord> jobs)
            throws SlurmException {
        Instant start = from.isAfter(Instant.EPOCH) ? from.truncatedTo(ChronoUnit.SECONDS) : Instant.ofEpochSecond(1);
        Duration width = Duration.between(start, to);
        ReadSummary summary = ReadSummary.EMPTY;
        Set<Run.Key> carried = Set.of();
        while (start.isBefore(to)) {
            Instant end = start.plus(width).isBefore(to) ? start.plus(width) : to;
            Set<Run.Key> seen = carried;
            Set<Run.Key> spanning = new HashSet<>();
            Instant edge = end.minusSeconds(1);
            List<String> filter =
                    new ArrayList<>(List.of("--starttime=" + TIME.format(start), "--endtime=" + TIME.format(end)));
            filter.addAll(user == null ? List.of("--allusers") : List.of("--user=" + user, ANY_STATE));
            try {
                summary = summary.plus(query(filter, TIMEOUT, JobAssembler.inOrder(fields, job -> {
                    Run run = job.run();
                    if (run.end() == null || !run.end().isBefore(edge)) {
                        spanning.add(run.key());
                    }
                    if (!seen.contains(run.key())) {
                        jobs.accept(job);
                    }
                })));
                carried = spanning;
                start = end;
            } catch (SlurmException e) {
                if (e.kind() != SlurmException.Kind.RANGE_TOO_WIDE || width.compareTo(NARROWEST_WINDOW) <= 0) {
                    throw e;
                }
                width = Duration.ofSeconds(width.toSeconds() / 2);
            }
        }
        return summary;
    }

    /** Every attempt of the jobs with these ids, and of their array tasks and components. Empty if none is visible. */
    public List<JobRecord> byId(List<String> ids) throws SlurmException {
        List<JobRecord> found = new ArrayList<>();
        ReadSummary summary = query(
                List.of("--jobs=" + String.join(",", ids)),
                ONE_JOB_TIMEOUT,
                JobAssembler.inAnyOrder(fields, false, found::add));
        if (found.isEmpty() && summary.skipped() > 0) {
            throw new SlurmException(
                    SlurmException.Kind.FAILED, "cannot read sacct's output: " + summary.firstProblem());
        }
        return found;
    }

    private ReadSummary query(List<String> filter, Duration timeout, JobAssembler assembly) throws SlurmException {
        // sacct escapes nothing, so a job's name could forge a row of another user's if it could hold the delimiter.
        String delimiter = "\u001f" + Long.toString(ThreadLocalRandom.current().nextLong(1L << 36, 1L << 41), 36);
        List<String> command = new ArrayList<>(List.of(
                "sacct",
                "--noheader",
                "--parsable",
                "--delimiter=" + delimiter,
                "--noconvert",
                "--duplicates",
                "--format=" + String.join(",", fields)));
        command.addAll(filter);
        String leftover = slurm.withTimeout(timeout).stream(
                command, output -> SacctRowSplitter.read(output, delimiter, fields.size(), assembly::add));
        if (!leftover.isEmpty()) {
            throw new SlurmException(SlurmException.Kind.FAILED, "sacct's output " + leftover);
        }
        return assembly.finish();
    }
}
