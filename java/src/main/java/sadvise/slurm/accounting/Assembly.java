package sadvise.slurm.accounting;

import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.slurm.accounting.Tally.Missing;
import sadvise.slurm.text.Row;

/** Puts rows of jobs and steps together, and counts those that cannot be read. */
public final class Assembly {
    private record Key(String cluster, String id) {}

    private final Cells.Positions positions;
    private final boolean ordered;
    private final Consumer<JobRecord> jobs;
    private final JobRows jobRows = new JobRows();
    private final Map<Key, Attempts> open = new LinkedHashMap<>();
    private String lastJob = "";
    private long rows;
    private long runs;
    private long odd;
    private long skipped;
    private String firstProblem = "";

    private Assembly(List<String> columns, boolean ordered, Consumer<JobRecord> jobs) {
        this.positions = new Cells.Positions(columns);
        this.ordered = ordered;
        this.jobs = jobs;
    }

    /** For rows as sacct prints them. Each job is passed on when the next begins. */
    public static Assembly inOrder(List<String> columns, Consumer<JobRecord> jobs) {
        return new Assembly(columns, true, jobs);
    }

    /** For rows that may have been sorted, or saved more than once. Jobs are passed on at the end. */
    public static Assembly inAnyOrder(List<String> columns, Consumer<JobRecord> jobs) {
        return new Assembly(columns, false, jobs);
    }

    public void add(Row row) {
        rows++;
        try {
            if (row.cells().size() != positions.width()) {
                throw new OddRow("it does not have the " + positions.width() + " columns of the table");
            }
            read(row.line(), new Cells(positions, row.cells()));
        } catch (OddRow e) {
            odd++;
            skip(1, row.line(), String.valueOf(e.getMessage()));
        }
    }

    /** Whether there were rows, and none made sense. */
    public boolean hasOnlyOddRows() {
        return rows > 0 && odd == rows;
    }

    public Tally finish() {
        flush();
        return new Tally(rows, runs, skipped, firstProblem, missing(), false);
    }

    private void read(int line, Cells cells) throws OddRow {
        Field field = cells.has(Field.ID) ? Field.ID : Field.RAW_ID;
        JobId id = JobId.parse(cells.text(field));
        if (id == null) {
            throw cells.odd(field, "a job id");
        }
        String step = id.step();
        if (step.equals(Step.UNNUMBERED) || (step.isEmpty() && hasLostItsStep(id.job(), cells))) {
            String name = cells.text(Field.NAME);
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
            Step read =
                    StepRows.read(step, jobRows.word(cells, Field.NAME), jobRows.word(cells, Field.NODE_LIST), cells);
            attempts(isCutFrom(id.job(), lastJob) ? lastJob : id.job(), line, cells)
                    .add(read);
        }
    }

    /** A spreadsheet takes step 123.0 for the number 123, and a narrow column cuts 1234567_100.batch before its point. */
    private boolean hasLostItsStep(String id, Cells cells) {
        if (ordered) {
            return false;
        }
        if (isCutFrom(id, lastJob) && !Step.isLaunched(cells.text(Field.NAME))) {
            return true;
        }
        boolean measured = !cells.isEmpty(Field.MAX_RSS) || !cells.isEmpty(Field.TASKS);
        if (!measured && !isCutFrom(id, lastJob)) {
            return false;
        }
        List<Field> jobOnly =
                Stream.of(Field.USER, Field.PARTITION).filter(cells::has).toList();
        boolean looksLikeStep = jobOnly.isEmpty()
                ? measured && (id.equals(lastJob) || isCutFrom(id, lastJob))
                : jobOnly.stream().allMatch(cells::isEmpty);
        return looksLikeStep && cells.isEmpty(Field.LIMIT) && cells.isEmpty(Field.LIMIT_MINUTES);
    }

    private static boolean isCutFrom(String id, String whole) {
        return id.endsWith("+") && whole.startsWith(id.substring(0, id.length() - 1));
    }

    private Attempts attempts(String id, int line, Cells cells) {
        return open.computeIfAbsent(new Key(cells.text(Field.CLUSTER), id), key -> new Attempts(line));
    }

    private void flush() {
        for (Iterator<Attempts> each = open.values().iterator(); each.hasNext(); ) {
            Attempts attempts = each.next();
            each.remove();
            if (attempts.orphans() > 0) {
                skip(attempts.orphans(), attempts.firstLine(), "it is a step whose job has no row");
            }
            for (JobRecord job : attempts.fold()) {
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
                .filter(kind -> kind != Missing.ELAPSED || !positions.has(Field.START) || !positions.has(Field.END))
                .collect(Collectors.toSet());
    }

    private static List<Field> sources(Missing kind) {
        return switch (kind) {
            case USER -> List.of(Field.USER, Field.UID);
            case NAME -> List.of(Field.NAME);
            case STATE -> List.of(Field.STATE);
            case SUBMIT -> List.of(Field.SUBMIT);
            case ELAPSED -> List.of(Field.ELAPSED, Field.ELAPSED_SECONDS);
            case TIME_LIMIT -> List.of(Field.LIMIT, Field.LIMIT_MINUTES);
            case CPUS -> List.of(Field.CPUS, Field.REQUESTED_CPUS, Field.TRES, Field.REQUESTED_TRES);
            case NODES ->
                List.of(
                        Field.NODES,
                        Field.ALLOCATED_NODES,
                        Field.REQUESTED_NODES,
                        Field.NODE_LIST,
                        Field.TRES,
                        Field.REQUESTED_TRES);
            case TASKS -> List.of(Field.TASKS, Field.USAGE_TOTAL);
            case MEMORY_ASKED -> List.of(Field.REQUESTED_MEMORY, Field.TRES, Field.REQUESTED_TRES);
            case MEMORY_USED -> List.of(Field.MAX_RSS, Field.USAGE_TOTAL, Field.USAGE_MAX);
            case CPU_TIME -> List.of(Field.CPU_TIME, Field.USER_CPU, Field.USAGE_TOTAL);
        };
    }
}
