package sadvise.scheduler.slurm.text;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The column names of one command's tables. Names are compared as {@link #plain} gives them. */
public interface ColumnNames {
    /** The column of that name, or null if the reader has no use for it. */
    @Nullable
    Column column(String name);

    /** Whether a table with these columns says enough to be read. */
    boolean isHeader(List<String> names);

    default int known(List<String> names) {
        return (int) names.stream().filter(name -> column(name) != null).count();
    }

    /** A name in lower case, with letters and digits only, and without the width of {@code JobName%30} or {@code Gres:30}. */
    static String plain(String name) {
        StringBuilder plain = new StringBuilder();
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c == '%' || (c == ':' && i + 1 < name.length() && !Character.isLetter(name.charAt(i + 1)))) {
                break;
            }
            if (Character.isLetterOrDigit(c)) {
                plain.append(Character.toLowerCase(c));
            }
        }
        return plain.toString();
    }
}
