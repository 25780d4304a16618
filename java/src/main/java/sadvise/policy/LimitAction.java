package sadvise.policy;

import java.util.Locale;

/** What a limit does to a job that exceeds it, from the mildest to the strictest. */
public enum LimitAction {
    WARN,
    CAP,
    JUSTIFY,
    REFUSE;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
