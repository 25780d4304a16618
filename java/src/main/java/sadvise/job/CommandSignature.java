package sadvise.job;

/**
 * A submitting command line, reduced to what may be stored: arguments and wrapped commands can hold passwords.
 * Accounting's {@code SubmitLine} and the hook's own arguments reduce to equal signatures. Unknown parts are empty.
 *
 * @param script the script's absolute path; empty for {@code --wrap}, stdin, salloc and srun
 * @param shape a digest of the form of the script's arguments or wrapped command, the same for any sample, date or number;
 *     for some jobs of workflow engines, the engine and its step
 * @param lineDigest a digest of the exact command line, which links a submission to its job
 */
public record CommandSignature(String script, String shape, String lineDigest) {
    public static final CommandSignature UNKNOWN = new CommandSignature("", "", "");
}
