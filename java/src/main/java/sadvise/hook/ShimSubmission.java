package sadvise.hook;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostRequest;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.engine.RuleInputs;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.submit.ParsedSubmission;
import sadvise.script.submit.SbatchReading;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.settings.JobSettings;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;

/**
 * One submission as it arrived, read under the site's and the user's settings.
 *
 * @param script as our own parser reads it; null for salloc and srun
 */
public record ShimSubmission(
        HostRequest.Submit call,
        ParsedSubmission parsed,
        Request request,
        @Nullable SbatchReading script,
        SiteConfig site,
        UserConfig config,
        UserConfigCache.Profiles profiles,
        JobSettings settings) {
    /** The program named by {@code sadvise submit}, which the shim never sends. */
    static final String SUBMIT = "sadvise";

    private static final int LONGEST_TITLE = 200;

    /** The script and profiles that the shim has yet to read. */
    static List<String> unread(HostRequest.Submit call, UserConfig config) {
        if (!call.read().isEmpty()) {
            return List.of();
        }
        SubmitCommandLine command = command(call);
        // The shim reads standard input only when that is a file, which sbatch can still read afterwards.
        boolean onStdin = command.program().equals("sbatch")
                && command.command().isEmpty()
                && command.wrap().isEmpty();
        return Stream.concat(
                        onStdin ? Stream.of("/dev/stdin") : command.scriptPath(call.workDir()).stream(),
                        profilePaths(call, config).stream())
                .toList();
    }

    public static ShimSubmission of(
            HostRequest.Submit call, SiteConfig site, UserConfig config, UserConfigCache files) {
        SubmitCommandLine command = command(call);
        List<String> profilePaths = profilePaths(call, config);
        String text = call.read().stream()
                .filter(file -> !profilePaths.contains(file.path()))
                .findFirst()
                .map(HostRequest.FileText::text)
                .orElse(null);
        SbatchReading script = command.program().equals("sbatch")
                ? SbatchReading.read(
                        text,
                        command.command(),
                        call.arguments().subList(1, call.arguments().size()),
                        call.environment())
                : null;
        List<SlurmOption> options =
                call.resolved() != null ? call.resolved() : ownReading(command, script, call.component());
        String chdir = options.stream()
                .filter(option -> option.name().equals("chdir"))
                .map(SlurmOption::value)
                .findFirst()
                .orElse("");
        return new ShimSubmission(
                call,
                new ParsedSubmission(command, call.arguments(), call.workDir(), chdir, text),
                ResolvedOptions.toRequest(options),
                script,
                site,
                config,
                files.profiles(call.read().stream()
                        .filter(file -> profilePaths.contains(file.path()))
                        .toList()),
                JobSettings.read(command.command(), text, call.environment()));
    }

    /** Whether the user may get advice at all: they are enrolled, and {@code sadvise submit} has not just given it. */
    public static boolean mayAdvise(HostRequest.Submit call, SiteConfig site, UserConfig config) {
        boolean enrolled = site.enrollment() == SiteConfig.Enrollment.EVERYONE
                || config.exists()
                || call.program().equals(SUBMIT);
        return enrolled && !call.environment().containsKey("SADVISE_ADVISED");
    }

    /** Whether the request is known. Without Slurm's own options, a script that could not be read hides most of it. */
    boolean isKnown() {
        return call.resolved() != null || script == null || hasCommands();
    }

    boolean isHeterogeneous() {
        return call.component() > 0
                || parsed.command().components().size() > 1
                || (script != null && script.components().size() > 1);
    }

    public boolean isTestOnly() {
        List<SlurmOption> options =
                call.resolved() != null ? call.resolved() : parsed.command().options();
        return options.stream()
                .anyMatch(option ->
                        option.name().equals("test-only") && !option.value().equals("unset"));
    }

    /** Whether some setting could turn advice on for this job. */
    boolean mightBeAdvised() {
        return mayAdvise(call, site, config)
                && (!config.jobs().isEmpty()
                        || Preferences.of(site, config).then(settings.choices()).get(Setting.MODE) != Setting.Mode.OFF);
    }

    /** The mistakes in the user's settings. */
    public List<String> problems() {
        return Stream.concat(config.problems().stream(), settings.problems().stream())
                .map(Object::toString)
                .toList();
    }

    RuleInputs papers() {
        return new RuleInputs(
                call.component() == 0 && hasCommands() ? script : null, true, site.script(), profiles.read());
    }

    /** What to call the job: its script as typed, or else its name. */
    public String title() {
        String name = !scriptAsTyped().isEmpty()
                ? scriptAsTyped()
                : request.name().isEmpty() ? parsed.command().defaultJobName() : request.name();
        return (name.length() > LONGEST_TITLE ? name.substring(0, LONGEST_TITLE) + "..." : name)
                + (call.component() > 0 ? ", component " + call.component() : "");
    }

    /** The path of a script that could be read and edited; otherwise empty. */
    public String scriptAsTyped() {
        return parsed.scriptText() == null || parsed.command().command().startsWith("/dev/")
                ? ""
                : parsed.command().command();
    }

    private boolean hasCommands() {
        return parsed.scriptText() != null || parsed.command().wrap().isPresent();
    }

    private static List<SlurmOption> ownReading(
            SubmitCommandLine command, @Nullable SbatchReading script, int component) {
        if (script == null) {
            return command.components()
                    .get(Math.min(component, command.components().size() - 1));
        }
        return script.components().get(Math.min(component, script.components().size() - 1)).options().values().stream()
                .map(setting -> setting.option())
                .toList();
    }

    private static List<String> profilePaths(HostRequest.Submit call, UserConfig config) {
        return config.profilePaths(call.userConfig().path(), call.environment());
    }

    private static SubmitCommandLine command(HostRequest.Submit call) {
        return SubmitCommandLine.parse(
                call.program().equals(SUBMIT) ? "sbatch" : call.program(),
                call.arguments().subList(1, call.arguments().size()));
    }
}
