package sadvise.job;

/**
 * The fingerprints of what a job runs. An unknown part is empty.
 *
 * @param text of its script, without directives and comments
 * @param commands of its programs, their source files and their settings, the same for any sample; or {@link #HIDDEN}
 */
public record CodeDigest(String text, String commands) {
    public static final CodeDigest UNKNOWN = new CodeDigest("", "");

    /** The commands of a job that only starts a worker, or that learns what to run when it runs. */
    public static final String HIDDEN = "hidden";

    /** Reads the stored form. Store version 2 has only the text's digest. */
    public static CodeDigest parse(String stored) {
        int colon = stored.indexOf(':');
        return colon < 0
                ? new CodeDigest(stored, "")
                : new CodeDigest(stored.substring(0, colon), stored.substring(colon + 1));
    }

    public boolean hasOnlyText() {
        return !text.isEmpty() && commands.isEmpty();
    }

    public String stored() {
        return commands.isEmpty() ? text : text + ":" + commands;
    }
}
