package sadvise.scheduler.foreign;

/**
 * Something that a reader of the translation must know.
 *
 * @param line of the original script, from 1; 0 for the script as a whole
 */
public record ConversionRemark(Kind kind, int line, String text) {
    /** What became of the thing remarked on. */
    public enum Kind {
        /** Slurm has nothing like it, or the site must say what. */
        NO_EQUIVALENT("not converted"),
        /** Its own scheduler could not read it either, so the request is not all known. */
        UNREADABLE("not converted"),
        /** Its own scheduler never reads it. */
        IGNORED("not converted"),
        /** A typo whose meaning is plain. */
        MISTYPED("mistyped"),
        /** An amount that was probably meant in another unit. */
        SUSPECT_UNIT("doubtful"),
        /** The script does not say, and the request depends on it. */
        ASSUMED("assumed"),
        /** The job behaves a little differently under Slurm. */
        DIFFERS("note");

        private final String label;

        Kind(String label) {
            this.label = label;
        }

        public String label() {
            return label;
        }
    }
}
