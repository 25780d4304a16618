package sadvise.advice;

import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.rule.profile.Profile;
import sadvise.rule.script.ScriptSettings;
import sadvise.script.Sbatch;

/**
 * What there is to read besides the request.
 *
 * @param script as sbatch reads it; null when there is none, or for a later heterogeneous component
 * @param accepted whether sbatch has already accepted its options
 * @param profiles colleagues' records of what their jobs needed
 */
public record Papers(@Nullable Sbatch script, boolean accepted, ScriptSettings settings, List<Profile> profiles) {
    static final Papers NONE = new Papers(null, false, ScriptSettings.DEFAULT, List.of());
}
