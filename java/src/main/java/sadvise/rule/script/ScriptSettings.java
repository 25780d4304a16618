package sadvise.rule.script;

import java.util.Collection;
import java.util.List;
import java.util.Map;

/**
 * What a site tells the script rules.
 *
 * @param slowFileSystems the directories under which heavy output does harm
 * @param scratch where such output belongs; empty if the site names none
 */
public record ScriptSettings(KnownPrograms programs, List<String> slowFileSystems, String scratch) {
    public static final ScriptSettings DEFAULT = new ScriptSettings(KnownPrograms.BUILT_IN, List.of(), "");

    public ScriptSettings {
        slowFileSystems = List.copyOf(slowFileSystems);
    }

    /** The built-in table of programs with a site's additions, as {@link KnownPrograms#with} takes them. */
    public static ScriptSettings of(
            Map<String, List<String>> threadFlags,
            Collection<String> launchers,
            List<String> slowFileSystems,
            String scratch) {
        return new ScriptSettings(KnownPrograms.BUILT_IN.with(threadFlags, launchers), slowFileSystems, scratch);
    }
}
