package sadvise.job;

/**
 * A submitting command line, reduced to what may be stored: arguments and wrapped commands can hold passwords.
 * Accounting's {@code SubmitLine} and the hook's own arguments reduce to equal signatures. Unknown parts are empty.
 *
 * @param script the script's absolute path; empty for {@code --wrap}, stdin, salloc and srun
 * @param shape a digest of the form of the script's arguments or wrapped command, the same for any sample, date or number;
 *     for some jobs of workflow engines, the engine and its step
 * @param lineDigest a digest of the exact command line, which links a submission to its job
 * @param values a digest of the values in those arguments and in {@code --export}, without data files, sample ids and seeds
 */
public record CommandSignature(String script, String shape, String lineDigest, String values) {
    public static final CommandSignature UNKNOWN = new CommandSignature("", "", "");

    /** Those of a command line that has none. */
    public static final String NO_VALUES = Digest.of("");

    public CommandSignature(String script, String shape, String lineDigest) {
        this(script, shape, lineDigest, "");
    }
}
