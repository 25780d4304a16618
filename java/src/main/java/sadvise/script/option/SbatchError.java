package sadvise.script.option;

import org.jspecify.annotations.Nullable;

/**
 * A reason for which sbatch would refuse a job.
 *
 * @param cause one clause in lower case, which quotes nothing but option names and numbers
 * @param option the long name of the option at fault, or the one that a misspelling means; empty if there is none
 * @param origin null when the fault lies in the script as a whole
 */
public record SbatchError(
        Kind kind, String cause, String option, @Nullable OptionOrigin origin) {
    /** The script's line, from 1; null when the fault lies elsewhere. */
    public @Nullable Integer line() {
        if (origin == null) {
            return 1;
        }
        return origin instanceof OptionOrigin.Directive directive ? directive.line() : null;
    }

    /** The sorts of fault. */
    public enum Kind {
        EMPTY,
        NO_SHEBANG,
        BYTE_ORDER_MARK,
        NUL,
        CRLF,
        OPEN_QUOTE,
        STRAY_WORD,
        UNKNOWN_OPTION,
        MISSING_VALUE,
        BAD_VALUE,
        CONFLICT
    }
}
