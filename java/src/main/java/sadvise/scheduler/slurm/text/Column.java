package sadvise.scheduler.slurm.text;

import java.util.function.Predicate;

/**
 * What a table's reader must know of a column, to tell its cells from a delimiter or line break inside one.
 *
 * @param fits whether a cell can belong to the column
 */
public record Column(Content content, Predicate<String> fits) {
    public static final Column ANY = new Column(Content.WORD, cell -> true);

    /** What the cells may hold. */
    public enum Content {
        /** Names the row, and is never empty. */
        KEY,
        WORD,
        /** May hold commas. */
        LIST,
        /** May hold any delimiter. */
        TEXT,
        /** May hold line breaks too. */
        LINES
    }
}
