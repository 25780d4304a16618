package sadvise.service;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.advice.Draft;
import sadvise.bridge.Call;
import sadvise.config.JobSettings;
import sadvise.config.Preferences;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.job.Option;
import sadvise.job.Request;
import sadvise.script.ResolvedOptions;
import sadvise.script.Sbatch;
import sadvise.script.SubmitCommand;

/** One submission as it arrived, read under the site's and the user's settings. */
record Intake(
        Call.Submit call,
        Draft draft,
        Request request,
        @Nullable Sbatch script,
        SiteConfig site,
        UserConfig config,
        JobSettings settings) {
    /** The program named by {@code sadvise submit}, which the shim never sends. */
    static final String SUBMIT = "sadvise";

    /** The script that has yet to be read, if any. */
    static Optional<String> unreadScript(Call.Submit call) {
        return call.read().isEmpty() ? command(call).scriptPath(call.workDir()) : Optional.empty();
    }

    static Intake of(Call.Submit call, SiteConfig site, UserConfig config) {
        SubmitCommand command = command(call);
        String text = call.read().isEmpty() ? null : call.read().get(0).text();
        List<Option> options = call.resolved();
        Sbatch script = null;
        Request request;
        if (command.program().equals("sbatch") && (text != null || options == null)) {
            script = Sbatch.read(
                    text,
                    command.command(),
                    call.arguments().subList(1, call.arguments().size()),
                    call.environment());
        }
        if (options == null && script != null) {
            Sbatch.Component component = script.components()
                    .get(Math.min(call.component(), script.components().size() - 1));
            options = component.settings().values().stream()
                    .map(sadvise.script.Setting::option)
                    .toList();
        } else if (options == null) {
            options = command.components()
                    .get(Math.min(call.component(), command.components().size() - 1));
        }
        request = ResolvedOptions.toRequest(options);
        String chdir = options.stream()
                .filter(option -> option.name().equals("chdir"))
                .map(Option::value)
                .findFirst()
                .orElse("");
        return new Intake(
                call,
                new Draft(command, call.arguments(), call.workDir(), chdir, text),
                request,
                call.component() == 0 ? script : null,
                site,
                config,
                JobSettings.read(command.command(), text, call.environment()));
    }

    /** Whether the request is known. Without Slurm's own options, a script that could not be read hides most of it. */
    boolean isKnown() {
        return call.resolved() != null
                || draft.scriptText() != null
                || !draft.command().program().equals("sbatch")
                || draft.command().wrap().isPresent();
    }

    boolean isTestOnly() {
        List<Option> options =
                call.resolved() != null ? call.resolved() : draft.command().options();
        return options.stream()
                .anyMatch(option ->
                        option.name().equals("test-only") && !option.value().equals("unset"));
    }

    /** Whether the user may get advice at all: they are enrolled, and {@code sadvise submit} has not just given it. */
    static boolean mayAdvise(Call.Submit call, SiteConfig site, UserConfig config) {
        boolean enrolled = site.enrollment() == SiteConfig.Enrollment.EVERYONE
                || config.exists()
                || call.program().equals(SUBMIT);
        return enrolled && !call.environment().containsKey("SADVISE_ADVISED");
    }

    /** Whether some setting could turn advice on for this job. */
    boolean mightBeAdvised() {
        return mayAdvise(call, site, config)
                && (!config.jobs().isEmpty()
                        || Preferences.of(site, config).then(settings.choices()).get(sadvise.config.Setting.MODE)
                                != sadvise.config.Setting.Mode.OFF);
    }

    List<sadvise.config.Problem> problems() {
        return Stream.concat(config.problems().stream(), settings.problems().stream())
                .toList();
    }

    /** What to call the job: its script as typed, or else its name. */
    String title() {
        String name = !scriptAsTyped().isEmpty()
                ? scriptAsTyped()
                : request.name().isEmpty() ? draft.command().defaultJobName() : request.name();
        return (name.length() > 200 ? name.substring(0, 200) + "..." : name)
                + (call.component() > 0 ? ", component " + call.component() : "");
    }

    /** The path of a script that could be read; otherwise empty. */
    String scriptAsTyped() {
        return draft.scriptText() == null || draft.command().command().startsWith("/dev/")
                ? ""
                : draft.command().command();
    }

    private static SubmitCommand command(Call.Submit call) {
        return SubmitCommand.parse(
                call.program().equals(SUBMIT) ? "sbatch" : call.program(),
                call.arguments().subList(1, call.arguments().size()));
    }
}
