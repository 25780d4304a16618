package sadvise.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.rule.profile.Profile;
import sadvise.rule.script.ScriptSettings;
import sadvise.script.submit.SbatchReading;

/**
 * What there is to read besides the request.
 *
 * @param script as sbatch reads it; null when there is none, or for a later heterogeneous component
 * @param accepted whether sbatch has already accepted its options
 * @param profiles colleagues' records of what their jobs needed
 */
public record RuleInputs(
        @Nullable SbatchReading script, boolean accepted, ScriptSettings settings, List<Profile> profiles) {
    static final RuleInputs NONE = new RuleInputs(null, false, ScriptSettings.DEFAULT, List.of());
}
