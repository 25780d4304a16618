package sadvise.scheduler.slurm.accounting;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sadvise.scheduler.slurm.text.Column;
import sadvise.scheduler.slurm.text.Column.Content;
import sadvise.scheduler.slurm.text.ColumnNames;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.scheduler.slurm.text.TresList;

/** The sacct fields that are read, and those that are known only so that a row with stray delimiters can be lined up. */
public enum SacctField {
    ID(Content.KEY, JobId::fits, "jobid"),
    RAW_ID(Content.KEY, JobId::fits, "jobidraw"),
    CLUSTER("cluster"),
    USER("user", "username"),
    UID("uid"),
    ACCOUNT("account"),
    PARTITION(Content.LIST, SacctField::isNames, "partition"),
    QOS("qos"),
    REASON("reason"),
    NAME(Content.TEXT, cell -> true, "jobname", "name"),
    STATE(Content.WORD, cell -> JobStates.parse(cell) != null, "state"),
    EXIT(Content.WORD, cell -> cell.isEmpty() || cell.contains(":"), "exitcode"),
    SUBMIT(Content.WORD, SacctCells::isInstant, "submit"),
    ELIGIBLE(Content.WORD, SacctCells::isInstant, "eligible"),
    START(Content.WORD, SacctCells::isInstant, "start"),
    END(Content.WORD, SacctCells::isInstant, "end"),
    ELAPSED(Content.WORD, SacctField::isFigure, "elapsed"),
    ELAPSED_SECONDS(Content.WORD, SacctField::isFigure, "elapsedraw"),
    SUSPENDED(Content.WORD, SacctField::isFigure, "suspended"),
    LIMIT(Content.WORD, SacctField::isLimit, "timelimit"),
    LIMIT_MINUTES(Content.WORD, SacctField::isLimit, "timelimitraw", "timelimitr"),
    CPUS(Content.WORD, SacctField::isFigure, "alloccpus", "ncpus"),
    REQUESTED_CPUS(Content.WORD, SacctField::isFigure, "reqcpus"),
    NODES(Content.WORD, SacctField::isFigure, "nnodes"),
    ALLOCATED_NODES(Content.WORD, SacctField::isFigure, "allocnodes"),
    REQUESTED_NODES(Content.WORD, SacctField::isFigure, "reqnodes"),
    TASKS(Content.WORD, SacctField::isFigure, "ntasks"),
    NODE_LIST(Content.LIST, SacctField::isHosts, "nodelist"),
    REQUESTED_MEMORY(Content.WORD, SacctField::isFigure, "reqmem"),
    REQUESTED_TRES(Content.LIST, SacctField::isTres, "reqtres"),
    TRES(Content.LIST, SacctField::isTres, "alloctres"),
    GRES(Content.LIST, SacctField::isNames, "allocgres", "reqgres"),
    CPU_TIME(Content.WORD, SacctField::isFigure, "totalcpu"),
    USER_CPU(Content.WORD, SacctField::isFigure, "usercpu"),
    SYSTEM_CPU(Content.WORD, SacctField::isFigure, "systemcpu"),
    MEAN_CPU(Content.WORD, SacctField::isFigure, "avecpu"),
    MAX_RSS(Content.WORD, SacctField::isFigure, "maxrss"),
    MAX_READ(Content.WORD, SacctField::isFigure, "maxdiskread"),
    MAX_WRITTEN(Content.WORD, SacctField::isFigure, "maxdiskwrite"),
    MEAN_READ(Content.WORD, SacctField::isFigure, "avediskread"),
    MEAN_WRITTEN(Content.WORD, SacctField::isFigure, "avediskwrite"),
    USAGE_TOTAL(Content.LIST, SacctField::isTres, "tresusageintot"),
    USAGE_MAX(Content.LIST, SacctField::isTres, "tresusageinmax"),
    USAGE_MEAN(Content.LIST, SacctField::isTres, "tresusageinave"),
    OUTPUT_TOTAL(Content.LIST, SacctField::isTres, "tresusageouttot"),
    WORK_DIR(Content.TEXT, cell -> cell.isEmpty() || cell.startsWith("/"), "workdir"),
    SUBMIT_LINE(Content.LINES, cell -> true, "submitline"),
    OTHER_TEXT(Content.TEXT, cell -> true, "constraints", "stdin", "stdout", "stderr", "container"),
    OTHER_LINES(Content.LINES, cell -> true, "comment", "admincomment", "systemcomment", "extra"),
    OTHER_FIGURE(
            Content.WORD,
            SacctField::isFigure,
            "cputime",
            "cputimeraw",
            "averss",
            "maxvmsize",
            "avevmsize",
            "priority",
            "derivedexitcode");

    private static final Map<String, SacctField> BY_NAME = new HashMap<>();

    static {
        for (SacctField field : values()) {
            field.names.forEach(name -> BY_NAME.put(name, field));
        }
    }

    public static final ColumnNames COLUMN_NAMES = new ColumnNames() {
        @Override
        public @Nullable Column column(String name) {
            SacctField field = named(name);
            return field == null ? null : field.column;
        }

        @Override
        public boolean isHeader(List<String> names) {
            return known(names) >= 2
                    && names.stream().map(SacctField::named).anyMatch(field -> field == ID || field == RAW_ID);
        }
    };

    @SuppressWarnings("ImmutableEnumChecker") // Its test is a pure function.
    private final Column column;

    @SuppressWarnings("ImmutableEnumChecker") // From List.of.
    private final List<String> names;

    SacctField(String... names) {
        this(Content.WORD, cell -> true, names);
    }

    SacctField(Content content, Predicate<String> fits, String... names) {
        this.column = new Column(content, fits);
        this.names = List.of(names);
    }

    static @Nullable SacctField named(String name) {
        return BY_NAME.get(ColumnNames.plain(name));
    }

    private static boolean isFigure(String cell) {
        return SacctCells.isAbsent(cell)
                || (Character.isDigit(cell.charAt(0)) && (cell.indexOf(' ') < 0 || SlurmValues.size(cell) != null));
    }

    private static boolean isLimit(String cell) {
        return isFigure(cell) || SacctCells.isUnlimited(cell) || SacctCells.isInherited(cell);
    }

    private static boolean isTres(String cell) {
        return new TresList(cell).isWellFormed();
    }

    private static boolean isNames(String cell) {
        return !cell.contains("=") && !cell.startsWith(",") && !cell.endsWith(",");
    }

    private static boolean isHosts(String cell) {
        return isNames(cell) && (cell.endsWith("+") || cell.lastIndexOf('[') <= cell.lastIndexOf(']'));
    }
}
