package sadvise.job;

import java.util.List;

/**
 * A submitting command line, reduced to what may be stored: arguments and wrapped commands can hold passwords.
 * Accounting's {@code SubmitLine} and the hook's own arguments reduce to equal signatures. Unknown parts are empty.
 *
 * @param script the script's absolute path; empty for {@code --wrap}, stdin, salloc and srun
 * @param shape a digest of the form of the script's arguments or wrapped command, the same for any sample, date or number;
 *     for some jobs of workflow engines, the engine and its step
 * @param lineDigest a digest of the exact command line, which links a submission to its job
 * @param values digests of the numbers and of the other words in those arguments and in {@code --export}, with a colon
 *     between; data files, sample ids and seeds are left out
 */
public record CommandSignature(String script, String shape, String lineDigest, String values) {
    public static final CommandSignature UNKNOWN = new CommandSignature("", "", "");

    /** Those of a command line that has none. */
    public static final String NO_VALUES = Digest.of("") + ":" + Digest.of("");

    public CommandSignature(String script, String shape, String lineDigest) {
        this(script, shape, lineDigest, "");
    }

    /** The two digests of {@link #values}, which must be known. */
    public List<String> valueDigests() {
        return List.of(values.split(":", -1));
    }
}
