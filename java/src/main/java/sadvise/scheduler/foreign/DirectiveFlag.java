package sadvise.scheduler.foreign;

import java.util.List;
import sadvise.script.text.Words;

/**
 * One option of a directive, or one resource within such an option.
 *
 * @param written how to name it to the user, such as {@code -l mem=4gb}
 */
public record DirectiveFlag(String name, String value, String written, int line) {
    /** A part of the value, of the form {@code name=value} or a bare name. */
    public DirectiveFlag part(String text) {
        int equals = text.indexOf('=');
        return new DirectiveFlag(
                Words.before(text, '=').strip(),
                equals < 0 ? "" : text.substring(equals + 1).strip(),
                text.strip(),
                line);
    }

    /** The same to the user, with the part of its value that counts. */
    public DirectiveFlag withValue(String other) {
        return new DirectiveFlag(name, other, written, line);
    }

    public List<DirectiveFlag> parts(char separator) {
        return Words.split(value, separator).stream()
                .filter(text -> !text.isBlank())
                .map(this::part)
                .toList();
    }
}
