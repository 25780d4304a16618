package sadvise.rule.script;

import java.util.List;
import sadvise.rule.Finding;
import sadvise.script.Edit;

/**
 * A finding, and the edits to the script that go with its suggested options to put it right.
 *
 * @param edits empty when the options are enough, or when only the user can say what was meant
 */
record Diagnosis(Finding finding, List<Edit> edits) {
    Diagnosis {
        edits = List.copyOf(edits);
    }
}
