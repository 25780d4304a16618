package sadvise.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import sadvise.advice.Advisor;
import sadvise.bridge.Call;
import sadvise.bridge.HostClient;
import sadvise.bridge.Reply;
import sadvise.cluster.Cluster;
import sadvise.config.JobSettings;
import sadvise.config.Places;
import sadvise.config.Plugstack;
import sadvise.config.Preferences;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.job.InputException;
import sadvise.job.Submission;
import sadvise.query.QueryJson;
import sadvise.query.Question;
import sadvise.query.Visit;
import sadvise.service.HistorySync;
import sadvise.slurm.Slurm;
import sadvise.store.SqliteFile;
import sadvise.store.Store;

/** What one run of a command can reach: the configs, Slurm and the records. Each is opened when first used. */
final class Session implements AutoCloseable {
    private static final Duration SERVICE_WAIT = Duration.ofSeconds(25);

    private final Terminal terminal;
    private @Nullable SiteConfig site;
    private @Nullable UserConfig config;
    private @Nullable Store store;

    Session(Terminal terminal) {
        this.terminal = terminal;
    }

    /** A session that reports nothing, for a submission whose streams are sbatch's. */
    Session quiet() {
        return new Session(terminal.silenced());
    }

    Terminal terminal() {
        return terminal;
    }

    Slurm slurm() {
        return new Slurm(terminal.environment());
    }

    Advisor advisor() {
        return new Advisor(terminal::note);
    }

    Path siteFile() {
        return Plugstack.siteConfig(terminal.environment());
    }

    /** The site config. A broken one is reported, and only says where the service is. */
    SiteConfig site() {
        if (site == null) {
            try {
                site = SiteConfig.load(siteFile());
            } catch (InputException e) {
                site = SiteConfig.whereabouts(siteFile());
                terminal.note(e.getMessage()
                        + (site.serviceSocket() == null
                                ? " (the site config is ignored)"
                                : " (this command ignores the site config; the service keeps the last good one)"));
            }
        }
        return site;
    }

    Path configFile() {
        return new Places(terminal.environment()).userConfig();
    }

    /** The user's config. Its problems are reported, and the rest of it holds. */
    UserConfig config() {
        if (config == null) {
            config = UserConfig.load(configFile());
            config.problems().forEach(problem -> terminal.note(problem + " (ignored)"));
        }
        return config;
    }

    List<String> profilePaths() {
        return config().profilePaths(configFile().toString(), terminal.environment());
    }

    /** The settings in force where no job is in hand. */
    Preferences preferences() {
        return preferences("", null);
    }

    /** The settings for a script whose request is not yet known, and so without the {@code [[job]]} tables. */
    Preferences preferences(String script, @Nullable String text) {
        return Preferences.of(site(), config())
                .then(JobSettings.read(script, text, terminal.environment()).choices());
    }

    Preferences preferences(Submission job, Cluster cluster, JobSettings own) {
        return Preferences.forJob(site(), config(), job, cluster, own);
    }

    /** The user's own store. Under a site's service it only caches their accounting for the command line. */
    Visit ownRecords() {
        if (store == null) {
            store = new Store(
                    new SqliteFile(new Places(terminal.environment()).state()),
                    terminal.clock(),
                    reportedToTheCaller -> {});
        }
        return new Visit(
                terminal.userName(),
                false,
                store,
                HistorySync.sourceOf(terminal.environment()),
                site(),
                terminal.clock(),
                null);
    }

    boolean hasService() {
        return site().serviceSocket() != null;
    }

    void requireService(String what) throws InputException {
        if (!hasService()) {
            throw new InputException(
                    what + " needs the site's service, and " + siteFile() + " names no service_socket");
        }
    }

    /** Puts a question to the site's service, or where there is none to the user's own store. */
    <A> A ask(Question<A> question) throws InputException {
        if (!hasService()) {
            return question.answer(ownRecords());
        }
        Reply reply = callService(new Call.Query(QueryJson.of(question)), SERVICE_WAIT);
        return QueryJson.read(reply instanceof Reply.Answer answer ? answer.text() : "{}", question);
    }

    Reply callService(Call call, Duration limit) throws InputException {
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
