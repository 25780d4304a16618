package sadvise.scheduler.slurm.accounting;

import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.scheduler.slurm.accounting.ReadSummary.Missing;
import sadvise.scheduler.slurm.text.TableRow;

/** Puts rows of jobs and steps together, and counts those that cannot be read. */
public final class JobAssembler {
    private record Key(String cluster, String id) {}

    private final SacctCells.Positions positions;
    private final boolean ordered;
    private final Consumer<JobRecord> jobs;
    private final JobRowParser jobRows = new JobRowParser();
    private final Map<Key, JobAttempts> open = new LinkedHashMap<>();
    private String lastJob = "";
    private long rows;
    private long runs;
    private long invalidRows;
    private long skipped;
    private String firstProblem = "";

    private JobAssembler(List<String> columns, boolean ordered, boolean aligned, Consumer<JobRecord> jobs) {
        this.positions = new SacctCells.Positions(columns, aligned);
        this.ordered = ordered;
        this.jobs = jobs;
    }

    /** For rows as sacct prints them. Each job is passed on when the next begins. */
    public static JobAssembler inOrder(List<String> columns, Consumer<JobRecord> jobs) {
        return new JobAssembler(columns, true, false, jobs);
    }

    /**
     * For rows that may have been sorted, or saved more than once. Jobs are passed on at the end.
     *
     * @param aligned whether the columns have fixed widths, to which sacct cuts values
     */
    public static JobAssembler inAnyOrder(List<String> columns, boolean aligned, Consumer<JobRecord> jobs) {
        return new JobAssembler(columns, false, aligned, jobs);
    }

    public void add(TableRow row) {
        rows++;
        try {
            if (row.cells().size() != positions.width()) {
                throw new UnreadableRow("it does not have the " + positions.width() + " columns of the table");
            }
            read(row.line(), new SacctCells(positions, row.cells()));
        } catch (UnreadableRow e) {
            invalidRows++;
            skip(1, row.line(), String.valueOf(e.getMessage()));
        }
    }

    /** Whether there were rows, and none made sense. */
    public boolean hasOnlyInvalidRows() {
        return rows > 0 && invalidRows == rows;
    }

    public ReadSummary finish() {
        flush();
        return new ReadSummary(rows, runs, skipped, firstProblem, missing(), false);
    }

    private void read(int line, SacctCells cells) throws UnreadableRow {
        SacctField field = cells.has(SacctField.ID) ? SacctField.ID : SacctField.RAW_ID;
        JobId id = JobId.parse(cells.text(field));
        if (id == null) {
            throw cells.invalid(field, "a job id");
        }
        String step = id.step();
        if (step.equals(Step.UNNUMBERED) || (step.isEmpty() && hasLostItsStep(id.job(), cells))) {
            String name = cells.text(SacctField.NAME);
            step = Step.isLaunched(name) ? Step.UNNUMBERED : name;
        }
        if (step.isEmpty()) {
            JobRecord job = jobRows.read(id.job(), cells);
            if (ordered) {
                flush();
            }
            lastJob = id.job();
            attempts(id.job(), line, cells).add(job);
        } else {
            JobAttempts attempts = attempts(isCutFrom(id.job(), lastJob) ? lastJob : id.job(), line, cells);
            Step read = null;
            try {
                read = StepRowParser.read(
                        step, jobRows.word(cells, SacctField.NAME), jobRows.word(cells, SacctField.NODE_LIST), cells);
                attempts.add(read);
            } finally {
                if (!step.equals("extern")
                        && (read == null || read.peak() == null)
                        && StepRowParser.wasSampled(cells)) {
                    attempts.addUnmeasuredStep();
                }
            }
        }
    }

    /** A spreadsheet takes step 123.0 for the number 123, and a narrow column cuts 1234567_100.batch before its point. */
    private boolean hasLostItsStep(String id, SacctCells cells) {
        if (ordered) {
            return false;
        }
        if (isCutFrom(id, lastJob) && !Step.isLaunched(cells.text(SacctField.NAME))) {
            return true;
        }
        boolean measured = !cells.isEmpty(SacctField.MAX_RSS) || !cells.isEmpty(SacctField.TASKS);
        if (!measured && !isCutFrom(id, lastJob)) {
            return false;
        }
        List<SacctField> jobOnly = Stream.of(SacctField.USER, SacctField.PARTITION)
                .filter(cells::has)
                .toList();
        boolean looksLikeStep = jobOnly.isEmpty()
                ? measured && (id.equals(lastJob) || isCutFrom(id, lastJob))
                : jobOnly.stream().allMatch(cells::isEmpty);
        return looksLikeStep && cells.isEmpty(SacctField.LIMIT) && cells.isEmpty(SacctField.LIMIT_MINUTES);
    }

    private static boolean isCutFrom(String id, String whole) {
        return id.endsWith("+") && whole.startsWith(id.substring(0, id.length() - 1));
    }

    private JobAttempts attempts(String id, int line, SacctCells cells) {
        return open.computeIfAbsent(new Key(cells.text(SacctField.CLUSTER), id), key -> new JobAttempts(line));
    }

    private void flush() {
        for (Iterator<JobAttempts> each = open.values().iterator(); each.hasNext(); ) {
            JobAttempts attempts = each.next();
            each.remove();
            if (attempts.orphans() > 0) {
                skip(attempts.orphans(), attempts.firstLine(), "it is a step whose job has no row");
            }
            for (JobRecord job : attempts.aggregate()) {
                runs++;
                jobs.accept(job);
            }
        }
    }

    private void skip(int count, int line, String cause) {
        skipped += count;
        if (firstProblem.isEmpty()) {
            firstProblem = "line " + line + ": " + cause;
        }
    }

    private Set<Missing> missing() {
        return Arrays.stream(Missing.values())
                .filter(kind -> sources(kind).stream().noneMatch(positions::has))
                .filter(kind ->
                        kind != Missing.ELAPSED || !positions.has(SacctField.START) || !positions.has(SacctField.END))
                .collect(Collectors.toSet());
    }

    private static List<SacctField> sources(Missing kind) {
        return switch (kind) {
            case USER -> List.of(SacctField.USER, SacctField.UID);
            case NAME -> List.of(SacctField.NAME);
            case STATE -> List.of(SacctField.STATE);
            case SUBMIT -> List.of(SacctField.SUBMIT);
            case ELAPSED -> List.of(SacctField.ELAPSED, SacctField.ELAPSED_SECONDS);
            case TIME_LIMIT -> List.of(SacctField.LIMIT, SacctField.LIMIT_MINUTES);
            case CPUS ->
                List.of(SacctField.CPUS, SacctField.REQUESTED_CPUS, SacctField.TRES, SacctField.REQUESTED_TRES);
            case NODES ->
                List.of(
                        SacctField.NODES,
                        SacctField.ALLOCATED_NODES,
                        SacctField.REQUESTED_NODES,
                        SacctField.NODE_LIST,
                        SacctField.TRES,
                        SacctField.REQUESTED_TRES);
            case TASKS -> List.of(SacctField.TASKS, SacctField.USAGE_TOTAL);
            case MEMORY_ASKED -> List.of(SacctField.REQUESTED_MEMORY, SacctField.TRES, SacctField.REQUESTED_TRES);
            case MEMORY_USED -> List.of(SacctField.MAX_RSS, SacctField.USAGE_TOTAL, SacctField.USAGE_MAX);
            case CPU_TIME -> List.of(SacctField.CPU_TIME, SacctField.USER_CPU, SacctField.USAGE_TOTAL);
        };
    }
}
