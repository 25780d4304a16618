package sadvise.hook;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.engine.Decision;
import sadvise.engine.Job;
import sadvise.engine.Purpose;
import sadvise.history.ResourceAmounts;
import sadvise.history.SubmissionRecord;
import sadvise.job.CommandSignature;
import sadvise.job.InputPathSize;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.notify.SubmitOrigin;
import sadvise.policy.Ruling;
import sadvise.rule.JobOnCluster;
import sadvise.script.option.GivenOption;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.submit.ParsedSubmission;
import sadvise.script.submit.SbatchReading;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.script.text.PosixPaths;
import sadvise.settings.JobSettings;
import sadvise.settings.Setting;
import sadvise.system.InputSizer;
import sadvise.system.terminal.TerminalStyle;

/**
 * One submission as it arrived, read under the site's and the user's settings.
 *
 * @param script as our own parser reads it; null for salloc and srun
 */
public record ShimSubmission(
        long uid,
        Instant at,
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
        return Stream.concat(scriptPath(call, command(call)).stream(), profilePaths(call, config).stream())
                .filter(path -> file(call, path).isEmpty())
                .toList();
    }

    /** The shim reads standard input only when that is a file, which sbatch can still read afterwards. */
    private static Optional<String> scriptPath(HostRequest.Submit call, SubmitCommandLine command) {
        return command.program().equals("sbatch")
                        && command.command().isEmpty()
                        && command.wrap().isEmpty()
                ? Optional.of("/dev/stdin")
                : command.scriptPath(call.workDir());
    }

    private static Optional<HostRequest.FileText> file(HostRequest.Submit call, String path) {
        return call.read().stream()
                .filter(file -> file.path().equals(path)
                        || PosixPaths.resolve(call.workDir(), file.path()).equals(path))
                .findFirst();
    }

    public static ShimSubmission of(
            long uid, Instant at, HostRequest.Submit call, SiteConfig site, UserConfig config, UserConfigCache files) {
        SubmitCommandLine command = command(call);
        String text = scriptPath(call, command)
                .flatMap(path -> file(call, path))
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
                call.resolved() != null ? call.resolved() : parsedOptions(command, script, call.component());
        return new ShimSubmission(
                uid,
                at,
                call,
                new ParsedSubmission(
                        command,
                        call.arguments(),
                        call.workDir(),
                        options,
                        call.environment().getOrDefault("HOME", ""),
                        text),
                ResolvedOptions.toRequest(options),
                script,
                site,
                config,
                files.profiles(profilePaths(call, config).stream()
                        .flatMap(path -> file(call, path).stream())
                        .toList()),
                JobSettings.read(command.command(), text, call.environment()).withComment(valueOf(options, "comment")));
    }

    private static String valueOf(List<SlurmOption> options, String name) {
        return options.stream()
                .filter(option -> option.name().equals(name))
                .map(SlurmOption::value)
                .findFirst()
                .orElse("");
    }

    /** This submission in a later call, if all that the call adds is the sizes of its inputs. */
    Optional<ShimSubmission> continuedBy(long caller, HostRequest.Submit next) {
        return caller == uid && next.equals(call.withSizes(next.sized(), next.timeout()))
                ? Optional.of(
                        new ShimSubmission(uid, at, next, parsed, request, script, site, config, profiles, settings))
                : Optional.empty();
    }

    /**
     * This submission with the sizes of its inputs, if the shim gave up before it sent them.
     *
     * @param ownHost whether this process is the user's own; a site's service never looks at users' files
     */
    ShimSubmission withInputsSized(boolean ownHost) {
        if (!call.sized().isEmpty()) {
            return this;
        }
        List<InputPathSize> sizes = ownHost
                ? InputSizer.sizesOf(parsed.inputPaths())
                : parsed.inputPaths().stream()
                        .map(path -> new InputPathSize(path, -1, false))
                        .toList();
        return new ShimSubmission(
                uid,
                at,
                call.withSizes(sizes, call.timeout()),
                parsed,
                request,
                script,
                site,
                config,
                profiles,
                settings);
    }

    /** Whether the user may get advice at all: they are enrolled, and {@code sadvise submit} has not just given it. */
    static boolean mayAdvise(HostRequest.Submit call, SiteConfig site, UserConfig config) {
        boolean enrolled = site.enrollment() == SiteConfig.Enrollment.EVERYONE
                || config.exists()
                || call.program().equals(SUBMIT);
        return enrolled && !call.environment().containsKey("SADVISE_ADVISED");
    }

    /** Whether the request is known. Without Slurm's own options, a script that could not be read hides most of it. */
    boolean isKnown() {
        return call.resolved() != null || script == null || hasCommands();
    }

    boolean isTestOnly() {
        List<SlurmOption> options =
                call.resolved() != null ? call.resolved() : parsed.command().options();
        return options.stream()
                .anyMatch(option ->
                        option.name().equals("test-only") && !option.value().equals("unset"));
    }

    /** Whether some setting could turn advice on for this job, or there is a mistake in the settings to tell of. */
    boolean mayGetMessage() {
        return mayAdvise(call, site, config)
                && (!config.jobs().isEmpty()
                        || !config.problems().isEmpty()
                        || !settings.problems().isEmpty()
                        || config.over(site).ofUser().then(settings.choices()).get(Setting.MODE) != Setting.Mode.OFF);
    }

    public Job job(User user) {
        Job job = Job.typed(
                parsed, parsed.submission(user, at, request, call.sized()), script, call.component(), settings);
        // The shim knows them from a piped script too, and after any cap.
        return call.resolved() == null
                ? job
                : job.withEarlierComponents(
                        call.earlier().stream().map(ResolvedOptions::toRequest).toList());
    }

    /** A person is asked for a reason only where one would let the job in. */
    HostReply.Reason reasonIn(Decision decision, Job job) {
        List<Ruling.Result> results =
                decision.rulings().stream().map(Ruling::result).toList();
        if (!decision.stops()) {
            return results.stream().anyMatch(Ruling.Result::isLifted)
                    ? HostReply.Reason.ACCEPTED
                    : HostReply.Reason.NONE;
        }
        return purpose().canAsk() && !job.fromWorkflowEngine() && !results.contains(Ruling.Result.REFUSED)
                ? HostReply.Reason.WANTED
                : HostReply.Reason.NONE;
    }

    public Purpose purpose() {
        return new Purpose(
                mayAdvise(call, site, config) ? Purpose.Kind.SUBMIT : Purpose.Kind.LIMITS_ONLY,
                call.resolved() != null,
                call.canAsk() && call.terminal() && !isTestOnly());
    }

    /** @param siteProblems the mistakes in the site config, if this user should hear of them */
    SubmitOrigin origin(List<String> siteProblems) {
        Stream<String> own = Stream.concat(config.problems().stream(), settings.problems().stream())
                .map(problem -> problem + " (ignored; no job is changed until it is fixed)");
        return new SubmitOrigin(
                title(),
                parsed.command().program(),
                scriptAsTyped(),
                scriptAsTyped().isEmpty()
                        ? ""
                        : parsed.command().scriptPath(call.workDir()).orElse(""),
                parsed.command().options().stream().map(SlurmOption::name).toList(),
                call.terminal(),
                isTestOnly(),
                mayAdvise(call, site, config)
                        ? Stream.of(siteProblems.stream(), own, profiles.problems().stream())
                                .flatMap(each -> each)
                                .toList()
                        : List.of(),
                Objects.requireNonNullElse(call.userConfig().text(), ""));
    }

    TerminalStyle style() {
        return TerminalStyle.of(call.terminal(), call.columns(), call.environment());
    }

    SubmissionRecord record(String ticket, Decision decision) {
        JobOnCluster job = decision.advice().jobOnCluster();
        Submission submission = job.submission();
        CommandSignature typed = submission.signature();
        // sadvise submit makes its changes on the command line, so accounting will show another one.
        boolean rewritten = call.program().equals(SUBMIT) && !decision.options().isEmpty();
        return new SubmissionRecord(
                ticket,
                submission.user().name(),
                at,
                submission.request().name(),
                rewritten ? new CommandSignature(typed.script(), typed.shape(), "", typed.values()) : typed,
                submission.bodyDigest(),
                submission.inputsComplete() ? submission.inputs() : null,
                ResourceAmounts.of(job.effective()),
                decision.advice().advised(),
                decision.appliedSize(),
                "",
                submission.request().array() == null
                        ? 1
                        : submission.request().array().tasks());
    }

    /** What to call the job: its script as typed, or else its name. */
    String title() {
        String name = !scriptAsTyped().isEmpty()
                ? scriptAsTyped()
                : request.name().isEmpty() ? parsed.command().defaultJobName() : request.name();
        return (name.length() > LONGEST_TITLE ? name.substring(0, LONGEST_TITLE) + "..." : name)
                + (call.component() > 0 ? ", component " + call.component() : "");
    }

    /** The path of a script that could be read and edited; otherwise empty. */
    private String scriptAsTyped() {
        return parsed.scriptText() == null || parsed.command().command().startsWith("/dev/")
                ? ""
                : parsed.command().command();
    }

    private boolean hasCommands() {
        return parsed.scriptText() != null || parsed.command().wrap().isPresent();
    }

    private static List<SlurmOption> parsedOptions(
            SubmitCommandLine command, @Nullable SbatchReading script, int component) {
        if (script == null) {
            return command.components()
                    .get(Math.min(component, command.components().size() - 1));
        }
        return script.components().get(Math.min(component, script.components().size() - 1)).options().values().stream()
                .map(GivenOption::option)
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
