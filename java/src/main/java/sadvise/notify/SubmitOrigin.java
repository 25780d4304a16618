package sadvise.notify;

import java.util.List;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;

/**
 * How a job was submitted, as far as a message about it needs to know.
 *
 * @param title what to call the job
 * @param script its path as typed; empty unless it could be read and edited
 * @param scriptPath the absolute form of that, for the inbox
 * @param typedOptions the names of the options on the command line
 * @param problems the mistakes in settings that the user should hear of
 * @param configText the user's config; a mistake is told again when that has changed
 */
public record SubmitOrigin(
        String title,
        String program,
        String script,
        String scriptPath,
        List<String> typedOptions,
        boolean terminal,
        boolean testOnly,
        List<String> problems,
        String configText) {

    /** Workflow tools merge the two streams and take a stray word for the job id, so a pipe gets nothing. */
    public boolean mayShow(Preferences preferences) {
        return terminal || preferences.get(Setting.OUTPUT) == Setting.Output.ALWAYS;
    }
}
