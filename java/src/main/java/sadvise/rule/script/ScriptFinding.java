package sadvise.rule.script;

import java.util.List;
import sadvise.rule.Finding;
import sadvise.script.text.TextEdit;

/**
 * A finding, and the edits to the script that go with its suggested options to fix it.
 *
 * @param edits empty when the options are enough, or when only the user can say what was meant
 */
public record ScriptFinding(Finding finding, List<TextEdit> edits) {
    public ScriptFinding {
        edits = List.copyOf(edits);
    }

    public ScriptFinding(Finding finding) {
        this(finding, List.of());
    }
}
