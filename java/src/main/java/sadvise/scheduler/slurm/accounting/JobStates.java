package sadvise.scheduler.slurm.accounting;

import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.history.RunState;
import sadvise.scheduler.slurm.text.SlurmValues;

/** The words that sacct has for a state. */
public final class JobStates {
    private static final Map<String, RunState> BY_WORD = new LinkedHashMap<>();

    static {
        add(RunState.COMPLETED, "COMPLETED", "CD");
        add(RunState.PENDING, "PENDING", "PD");
        add(
                RunState.RUNNING,
                "RUNNING",
                "R",
                "SUSPENDED",
                "COMPLETING",
                "CONFIGURING",
                "STOPPED",
                "SIGNALING",
                "STAGE_OUT");
        add(RunState.FAILED, "FAILED", "F");
        add(RunState.CANCELLED, "CANCELLED", "CA");
        add(RunState.TIMEOUT, "TIMEOUT", "TO");
        add(RunState.OUT_OF_MEMORY, "OUT_OF_MEMORY", "OOM");
        add(RunState.NODE_FAIL, "NODE_FAIL", "NF");
        add(RunState.PREEMPTED, "PREEMPTED", "PR");
        add(RunState.REQUEUED, "REQUEUED", "RQ", "REQUEUE_HOLD", "REQUEUE_FED");
        add(RunState.RESIZING, "RESIZING", "RS");
        add(RunState.OTHER, "BOOT_FAIL", "DEADLINE", "REVOKED", "SPECIAL_EXIT");
    }

    private JobStates() {}

    /** Reads the first word, as in {@code CANCELLED by 1000}, or its start, as in {@code OUT_OF_ME+}. */
    public static @Nullable RunState parse(String text) {
        RunState exact = BY_WORD.get(text);
        if (exact != null) {
            return exact;
        }
        String word = SlurmValues.split(text, " ").get(0).toUpperCase(Locale.ROOT);
        if (word.length() < 4 || !word.endsWith("+")) {
            return BY_WORD.get(word);
        }
        String start = word.substring(0, word.length() - 1);
        return BY_WORD.entrySet().stream()
                .filter(state -> state.getKey().startsWith(start))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    private static void add(RunState state, String... words) {
        for (String word : words) {
            BY_WORD.put(word, state);
        }
    }
}
