package sadvise.lab;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A login node with the site's service running under its own account. It takes root, to act as several users. */
public final class Site implements AutoCloseable {
    /** Accounts that every Debian has, so that the tests add none. */
    public static final String SERVICE_ACCOUNT = "daemon";

    /** A limit that asks for a reason for any job of more than one CPU. */
    public static final String JUSTIFY = "[[limit]]\nname = \"why\"\nmax_cpus = 1\naction = \"justify\"\n";

    private final PrivateSlurm slurm;
    private final Login host;
    private final Path tree;
    private final List<Login> logins = new ArrayList<>();
    private ProcessHandle service;

    public Site(PrivateSlurm slurm) {
        assertThat(System.getProperty("user.name"))
                .as("these tests act as several users, so run them as root")
                .isEqualTo("root");
        this.slurm = slurm;
        host = slurm.login();
        tree = host.home();
        host.run("cp -al " + Shell.quote(PublicBuild.tree()) + "/{bin,lib} . && mkdir socket && chmod 755 . socket")
                .ok();
        host.withPlugin(tree, config()).as(SERVICE_ACCOUNT);
        configure("");
    }

    public Path config() {
        return tree.resolve("site.toml");
    }

    public Path directory() {
        return tree;
    }

    /** Replaces the site config: top-level keys, and then tables. */
    public void configure(String toml) {
        host.write(
                "site.toml",
                "service_socket = \"" + tree + "/socket/socket\"\nservice_account = \"" + SERVICE_ACCOUNT
                        + "\"\nstore.directory = \"" + tree + "/store\"\n" + toml);
    }

    /** Keeps the store in a MariaDB database, with more of the site config. */
    public void configureShared(String url, String toml) {
        configure("store.url = \"" + url + "\"\nstore.user = \"root\"\n" + toml);
    }

    /** Starts the service, and waits until it answers. */
    public void start() {
        start("", "");
    }

    /** The same, through a wrapper that root runs, and with variables as {@code NAME=VALUE} words. */
    public void start(String wrapper, String variables) {
        long readyBefore = timesReady();
        launch(wrapper, variables);
        Shell.await("the service answers", () -> {
            assertThat(service.isAlive()).as(this::log).isTrue();
            return timesReady() > readyBefore;
        });
    }

    /** Starts the service without waiting for it. */
    public void launch(String wrapper, String variables) {
        String pid = host.runUnder(
                        wrapper,
                        variables + " sadvised --service --config site.toml >>service.log 2>&1 </dev/null & echo $!")
                .ok();
        service = ProcessHandle.of(Long.parseLong(pid)).orElseThrow();
    }

    public long pid() {
        return service.pid();
    }

    /** Puts a shell script in the place of a command that the service runs, from its next start. */
    public void intercept(String command, String script) {
        host.intercept(command, script);
    }

    private long timesReady() {
        return log().lines().filter(line -> line.endsWith(" ready")).count();
    }

    /** Runs a command as the service's account. */
    public Result asService(String command) {
        return host.run(command);
    }

    public void kill() {
        service.destroyForcibly();
        Shell.await("the service has ended", () -> host.hosts().isEmpty());
    }

    public String log() {
        return host.run("cat service.log").out();
    }

    /** A shell of a Unix user, with the plugin on. */
    public Login login(String user) {
        Login login = slurm.login().withPlugin(tree, config()).as(user);
        logins.add(login);
        return login;
    }

    @Override
    public void close() {
        logins.forEach(Login::close);
        host.close();
    }
}
