package sadvise.slurm.accounting;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sadvise.slurm.text.Column;
import sadvise.slurm.text.Column.Content;
import sadvise.slurm.text.TresList;
import sadvise.slurm.text.Values;
import sadvise.slurm.text.Vocabulary;

/** The sacct fields that are read, and those that are known only so that a row with stray delimiters can be lined up. */
public enum Field {
    ID(Content.KEY, JobId::fits, "jobid"),
    RAW_ID(Content.KEY, JobId::fits, "jobidraw"),
    CLUSTER("cluster"),
    USER("user", "username"),
    UID("uid"),
    ACCOUNT("account"),
    PARTITION(Content.LIST, Field::isNames, "partition"),
    QOS("qos"),
    REASON("reason"),
    NAME(Content.TEXT, cell -> true, "jobname", "name"),
    STATE(Content.WORD, cell -> States.parse(cell) != null, "state"),
    EXIT(Content.WORD, cell -> cell.isEmpty() || cell.contains(":"), "exitcode"),
    SUBMIT(Content.WORD, Cells::isInstant, "submit"),
    START(Content.WORD, Cells::isInstant, "start"),
    END(Content.WORD, Cells::isInstant, "end"),
    ELAPSED(Content.WORD, Field::isFigure, "elapsed"),
    ELAPSED_SECONDS(Content.WORD, Field::isFigure, "elapsedraw"),
    LIMIT(Content.WORD, Field::isLimit, "timelimit"),
    LIMIT_MINUTES(Content.WORD, Field::isLimit, "timelimitraw", "timelimitr"),
    CPUS(Content.WORD, Field::isFigure, "alloccpus", "ncpus"),
    REQUESTED_CPUS(Content.WORD, Field::isFigure, "reqcpus"),
    NODES(Content.WORD, Field::isFigure, "nnodes"),
    ALLOCATED_NODES(Content.WORD, Field::isFigure, "allocnodes"),
    REQUESTED_NODES(Content.WORD, Field::isFigure, "reqnodes"),
    TASKS(Content.WORD, Field::isFigure, "ntasks"),
    NODE_LIST(Content.LIST, Field::isHosts, "nodelist"),
    REQUESTED_MEMORY(Content.WORD, Field::isFigure, "reqmem"),
    REQUESTED_TRES(Content.LIST, Field::isTres, "reqtres"),
    TRES(Content.LIST, Field::isTres, "alloctres"),
    GRES(Content.LIST, Field::isNames, "allocgres", "reqgres"),
    CPU_TIME(Content.WORD, Field::isFigure, "totalcpu"),
    USER_CPU(Content.WORD, Field::isFigure, "usercpu"),
    SYSTEM_CPU(Content.WORD, Field::isFigure, "systemcpu"),
    MEAN_CPU(Content.WORD, Field::isFigure, "avecpu"),
    MAX_RSS(Content.WORD, Field::isFigure, "maxrss"),
    MAX_READ(Content.WORD, Field::isFigure, "maxdiskread"),
    MAX_WRITTEN(Content.WORD, Field::isFigure, "maxdiskwrite"),
    MEAN_READ(Content.WORD, Field::isFigure, "avediskread"),
    MEAN_WRITTEN(Content.WORD, Field::isFigure, "avediskwrite"),
    USAGE_TOTAL(Content.LIST, Field::isTres, "tresusageintot"),
    USAGE_MAX(Content.LIST, Field::isTres, "tresusageinmax"),
    USAGE_MEAN(Content.LIST, Field::isTres, "tresusageinave"),
    OUTPUT_TOTAL(Content.LIST, Field::isTres, "tresusageouttot"),
    WORK_DIR(Content.TEXT, cell -> cell.isEmpty() || cell.startsWith("/"), "workdir"),
    SUBMIT_LINE(Content.LINES, cell -> true, "submitline"),
    OTHER_TEXT(Content.TEXT, cell -> true, "constraints", "stdin", "stdout", "stderr", "container"),
    OTHER_LINES(Content.LINES, cell -> true, "comment", "admincomment", "systemcomment", "extra"),
    OTHER_TIME(Content.WORD, Cells::isInstant, "eligible"),
    OTHER_FIGURE(
            Content.WORD,
            Field::isFigure,
            "cputime",
            "cputimeraw",
            "averss",
            "maxvmsize",
            "avevmsize",
            "priority",
            "suspended",
            "derivedexitcode");

    private static final Map<String, Field> BY_NAME = new HashMap<>();

    static {
        for (Field field : values()) {
            field.names.forEach(name -> BY_NAME.put(name, field));
        }
    }

    public static final Vocabulary VOCABULARY = new Vocabulary() {
        @Override
        public @Nullable Column column(String name) {
            Field field = named(name);
            return field == null ? null : field.column;
        }

        @Override
        public boolean isHeader(List<String> names) {
            return known(names) >= 2
                    && names.stream().map(Field::named).anyMatch(field -> field == ID || field == RAW_ID);
        }
    };

    @SuppressWarnings("ImmutableEnumChecker") // Its test is a pure function.
    private final Column column;

    @SuppressWarnings("ImmutableEnumChecker") // From List.of.
    private final List<String> names;

    Field(String... names) {
        this(Content.WORD, cell -> true, names);
    }

    Field(Content content, Predicate<String> fits, String... names) {
        this.column = new Column(content, fits);
        this.names = List.of(names);
    }

    static @Nullable Field named(String name) {
        return BY_NAME.get(Vocabulary.plain(name));
    }

    private static boolean isFigure(String cell) {
        return Cells.isAbsent(cell)
                || (Character.isDigit(cell.charAt(0)) && (cell.indexOf(' ') < 0 || Values.size(cell) != null));
    }

    private static boolean isLimit(String cell) {
        return isFigure(cell) || Cells.isUnlimited(cell) || Cells.isInherited(cell);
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
