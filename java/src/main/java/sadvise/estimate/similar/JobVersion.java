package sadvise.estimate.similar;

import sadvise.job.CodeDigest;

/**
 * What is known of the code that some runs of a family ran. Unknown text is empty.
 *
 * @param script its exact path
 * @param name the job's exact name
 */
public record JobVersion(String script, String name, CodeDigest code) {
    /** The script's path, or else the job's name. */
    String source() {
        return script.isEmpty() ? name : script;
    }

    boolean hasSourceOf(JobVersion other) {
        return (script.isEmpty() || other.script.isEmpty()) ? name.equals(other.name) : script.equals(other.script);
    }

    boolean knowsCode() {
        return !code.text().isEmpty();
    }
}
