package sadvise.context;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.HostClient;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.config.Plugstack;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.config.UserPaths;
import sadvise.job.InputException;
import sadvise.query.Query;
import sadvise.query.QueryContext;
import sadvise.query.QueryJson;
import sadvise.scheduler.lsf.LsfMemory;
import sadvise.scheduler.slurm.Sacct;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.settings.JobSettings;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;
import sadvise.settings.SettingValue;
import sadvise.store.Store;
import sadvise.store.sql.SqliteFile;
import sadvise.sync.HistorySync;
import sadvise.system.terminal.Terminal;

/** What one run of a command can reach: the configs, Slurm and the records. Each is opened when first used. */
public final class CommandSession implements AutoCloseable {
    private static final Duration SERVICE_WAIT = Duration.ofSeconds(25);

    private final Terminal terminal;
    private final List<SettingValue> fromOptions = new ArrayList<>();
    private final Set<String> reportedProblems = new HashSet<>();
    private @Nullable SiteConfig site;
    private @Nullable UserConfig config;
    private @Nullable Store store;

    public CommandSession(Terminal terminal) {
        this.terminal = terminal;
    }

    /** A session that reports nothing, for a submission whose streams are sbatch's. */
    public CommandSession quiet() {
        return new CommandSession(terminal.silenced());
    }

    public Terminal terminal() {
        return terminal;
    }

    public SlurmCommands slurm() {
        return new SlurmCommands(terminal.environment());
    }

    /** Slurm for a query of accounting, which says when it is slow and gives up when it hangs. */
    public SlurmCommands accounting() {
        return Sacct.watched(slurm(), terminal::note);
    }

    public Path siteFile() {
        return Plugstack.siteConfig(terminal.environment());
    }

    /** The site config. A broken one is reported, and only says where the service is. */
    public SiteConfig site() {
        if (site == null) {
            try {
                site = SiteConfig.load(siteFile());
            } catch (InputException e) {
                site = SiteConfig.loadLocations(siteFile());
                terminal.note(e.getMessage()
                        + (site.serviceSocket() == null
                                ? " (the site config is ignored)"
                                : " (this command ignores the site config; the service keeps the last good one)"));
            }
        }
        return site;
    }

    public Path configFile() {
        return new UserPaths(terminal.environment()).userConfig();
    }

    /** The user's config. Its problems are reported, and the rest of it holds. */
    public UserConfig config() {
        if (config == null) {
            config = UserConfig.load(configFile());
            config.problems().forEach(problem -> terminal.note(problem + " (ignored)"));
        }
        return config;
    }

    public List<String> profilePaths() {
        return config().profilePaths(configFile().toString(), terminal.environment());
    }

    /** Sets what an option of the command chooses. It wins over every other source. */
    public void override(Setting<?> setting, Object value) {
        fromOptions.add(SettingValue.checked(setting, value.toString().toLowerCase(Locale.ROOT), "an option"));
    }

    /** The settings from a script's comments, the environment and the command's options. Each problem is reported once. */
    public JobSettings jobSettings(String script, @Nullable String text) {
        JobSettings read = JobSettings.read(script, text, terminal.environment());
        read.problems().stream()
                .filter(problem -> reportedProblems.add(problem.source() + problem.cause()))
                .forEach(problem -> terminal.note(problem + " (ignored)"));
        return new JobSettings(
                Stream.concat(read.choices().stream(), fromOptions.stream()).toList(), read.reason(), read.problems());
    }

    /** The settings for a script whose request is not yet known, and so without the {@code [[job]]} tables. */
    public Preferences preferences(String script, @Nullable String text) {
        return config().over(site()).ofUser().then(jobSettings(script, text).choices());
    }

    /** How LSF memory is counted in a script, or with no script in LSF output. */
    public LsfMemory lsfMemory(String script, @Nullable String text) {
        Preferences preferences = preferences(script, text);
        return new LsfMemory(preferences.get(Setting.LSF_MEM_UNIT), preferences.get(Setting.LSF_MEM_PER_SLOT));
    }

    /** The user's own store. Under a site's service it only caches their accounting for the command line. */
    public QueryContext ownRecords() {
        if (store == null) {
            store = new Store(
                    new SqliteFile(new UserPaths(terminal.environment()).state()),
                    terminal.clock(),
                    reportedToTheCaller -> {});
        }
        return new QueryContext(
                terminal.userName(),
                false,
                store,
                HistorySync.sourceOf(terminal.environment()),
                site(),
                terminal.clock(),
                null);
    }

    public boolean hasService() {
        return site().serviceSocket() != null;
    }

    public void requireService(String what) throws InputException {
        if (!hasService()) {
            throw new InputException(
                    what + " needs the site's service, and " + siteFile() + " names no service_socket");
        }
    }

    /** Puts a question to the site's service, or where there is none to the user's own store. */
    public <A> A ask(Query<A> question) throws InputException {
        return ask(question, SERVICE_WAIT);
    }

    <A> A ask(Query<A> question, Duration timeout) throws InputException {
        if (!hasService()) {
            return question.answer(ownRecords());
        }
        HostReply reply = callService(new HostRequest.Query(QueryJson.of(question)), timeout);
        return QueryJson.read(reply instanceof HostReply.Answer answer ? answer.text() : "{}", question);
    }

    public HostReply callService(HostRequest call, Duration limit) throws InputException {
        requireService("this");
        Path socket = Objects.requireNonNull(site().serviceSocket());
        try {
            return HostClient.call(
                    socket, call, limit, List.of("root", terminal.userName(), site().serviceAccount())::contains);
        } catch (IOException e) {
            throw new InputException("the site's service at " + socket + " does not answer: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        terminal.out().flush();
        if (store != null) {
            store.close();
        }
    }
}
