package sadvise.rule;

import java.util.List;

/**
 * One check. Its name is never reused, and names its page in {@code docs/rules}.
 *
 * @param <C> what its family of rules looks at
 */
public interface Rule<C> {
    String name();

    /** The findings, or none when the request is fine or the evidence is too thin. */
    List<Finding> check(C context);
}
