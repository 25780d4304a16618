package sadvise.rule.script;

import java.util.List;
import sadvise.rule.Finding;

/**
 * A script with its findings fixed.
 *
 * @param repaired the findings that were fixed, in that order
 * @param unfixed what is still wrong with the new text
 */
public record FixedScript(String text, List<Finding> repaired, List<Unfixed> unfixed) {
    /**
     * A finding that no edit fixes.
     *
     * @param reason why its suggestion was not written into the script; empty if it has none
     */
    public record Unfixed(Finding finding, String reason) {}
}
