package sadvise.rule;

import java.util.Locale;

/** How much a finding matters. A note does not count as a warning in exit codes. */
public enum Severity {
    NOTE,
    WARNING,
    ERROR;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
