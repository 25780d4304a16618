package sadvise.script.option;

/** Where an option was given. */
public sealed interface OptionOrigin {
    /**
     * A directive. Offsets count characters from the start of the script, and include any quotes.
     *
     * @param line counts from 1
     * @param valueStart where the value starts, or -1 if there is none that can be replaced on its own
     */
    record Directive(Dialect dialect, int line, int start, int valueStart, int end) implements OptionOrigin {}

    /** An environment variable. */
    record Environment(String variable) implements OptionOrigin {}

    /** The command line. */
    record Arguments() implements OptionOrigin {}

    /** The directives that sbatch reads. */
    enum Dialect {
        SBATCH,
        PBS,
        BSUB
    }
}
