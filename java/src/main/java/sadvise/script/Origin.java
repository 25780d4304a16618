package sadvise.script;

/** Where an option was given. */
public sealed interface Origin {
    /**
     * A directive. Offsets count characters from the start of the script, and include any quotes.
     *
     * @param line counts from 1
     * @param valueStart where the value starts, or -1 if there is none that can be replaced on its own
     */
    record Directive(Dialect dialect, int line, int start, int valueStart, int end) implements Origin {}

    /** An environment variable. */
    record Environment(String variable) implements Origin {}

    /** The command line. */
    record Arguments() implements Origin {}

    /** The directives that sbatch reads. */
    enum Dialect {
        SBATCH,
        PBS,
        BSUB
    }
}
