package sadvise.scheduler.slurm.text;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How lines are cut into cells. */
interface RowSplitter {
    /** The pieces of a line, which need not be as many as the columns. */
    List<String> split(String line);

    /** One cell for each column, or null if the pieces do not fit them. */
    @Nullable
    List<String> fit(List<String> pieces);

    /** Whether the pieces are the start of a row that breaks off inside a cell of free text. */
    default boolean breaksInText(List<String> pieces) {
        return false;
    }

    /** The cells of a row whose last, empty cells were left off; null if that is not what the pieces are. */
    default @Nullable List<String> pad(List<String> pieces) {
        return null;
    }
}
