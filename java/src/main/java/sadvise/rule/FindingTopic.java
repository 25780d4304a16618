package sadvise.rule;

import java.util.Locale;

/** What a finding is about; the word that leads its line. */
public enum FindingTopic {
    MEMORY,
    TIME,
    CPUS,
    NODES,
    GPUS,
    ARRAY,
    DISK,
    SCRIPT,
    REQUEST;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
