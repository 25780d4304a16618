package sadvise.doctor;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import sadvise.bridge.HostClient;
import sadvise.bridge.HostRequest;
import sadvise.config.SiteConfig;
import sadvise.config.UserPaths;
import sadvise.doctor.CheckResult.Part;
import sadvise.job.InputException;
import sadvise.scheduler.slurm.SlurmCommands;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.system.NameService;

/** Whether a host answers: at the service's socket, and then through a real sbatch. */
final class HostCheck {
    private static final Duration SERVICE_WAIT = Duration.ofSeconds(5);
    private static final Duration SBATCH_WAIT = Duration.ofSeconds(30);

    private HostCheck() {}

    static CheckResult socket(SiteConfig site, Path siteFile) {
        Path socket = site.serviceSocket();
        if (socket == null) {
            return site.personalHost()
                    ? CheckResult.ok(Part.SOCKET, "no service is named, so each user's host starts when it is needed")
                    : CheckResult.failure(
                            Part.SOCKET,
                            siteFile + " names no service and forbids personal hosts, so advice is off",
                            "Set service_socket and start sadvise.service, or remove personal_host = false.");
        }
        Peer peer = new Peer(site.serviceAccount());
        try {
            // Any reply will do, and a question that it does not know waits for no store.
            HostClient.call(socket, new HostRequest.Query("{}"), SERVICE_WAIT, peer);
            return CheckResult.ok(Part.SOCKET, "the service answers at " + socket + ", run by " + peer.user);
        } catch (IOException e) {
            String text = "the service at " + socket + " does not answer: " + e.getMessage();
            if (peer.user.isEmpty()) {
                String remedy = String.valueOf(e.getMessage()).contains("Permission denied")
                        ? "Let every user reach it: chmod a+x on each directory above the socket."
                        : "Run \"systemctl start sadvise\". If it stops again, \"journalctl -u sadvise\" says why.";
                return CheckResult.failure(Part.SOCKET, text, remedy);
            }
            if (!peer.test(peer.user)) {
                return CheckResult.failure(
                        Part.SOCKET,
                        "the service at " + socket + " is run by " + peer.user + ", who is not the service_account",
                        "If that is the right account, put this in " + siteFile + ": service_account = \"" + peer.user
                                + "\"");
            }
            String state =
                    e instanceof SocketTimeoutException ? "stopped or overloaded" : "failing, or of another version";
            String remedy =
                    "It is " + state + ". Read \"journalctl -u sadvise\", then run \"systemctl restart sadvise\".";
            return CheckResult.failure(Part.SOCKET, text, remedy);
        }
    }

    /** Asks sbatch when a job would start, which runs the plugin and submits nothing. */
    static CheckResult testSubmission(Map<String, String> environment) {
        try {
            Path trace = Files.createTempFile("sadvise-trace", null);
            try {
                Map<String, String> traced = new HashMap<>(environment);
                traced.put("SADVISE_TRACE", trace.toString());
                // The plugin has run by the time that Slurm refuses the job, for want of an account or the like.
                String output = new SlurmCommands(traced)
                        .withTimeout(SBATCH_WAIT)
                        .runAsTyped(List.of(
                                "sh",
                                "-c",
                                "sbatch --test-only --job-name=sadvise-doctor --time=1 --wrap=true 2>&1 || true"));
                return outcome(output, Files.readString(trace), new UserPaths(environment).state());
            } finally {
                Files.delete(trace);
            }
        } catch (IOException | SlurmException e) {
            return CheckResult.failure(
                    Part.TRIAL,
                    "cannot try sbatch: " + e.getMessage(),
                    "See that /tmp is writable, and that \"sbatch --test-only --wrap=true\" answers.");
        }
    }

    private static CheckResult outcome(String output, String trace, Path state) {
        Optional<String> error = output.lines()
                .filter(line -> line.matches("(?i)sbatch: .*(spank|plugin_load|cli_filter).*"))
                .findFirst();
        if (error.isPresent()) {
            return CheckResult.failure(
                    Part.TRIAL,
                    error.get(),
                    "Correct the plugin that it names. If that is sadvise, build it on this node's system and install it again.");
        }
        String cause = trace.lines().findFirst().orElse("").replaceFirst("^sadvise: ", "");
        if (cause.isEmpty()) {
            return CheckResult.ok(Part.TRIAL, "\"sbatch --test-only\" ran the plugin without a fault");
        }
        String text = "a job would go in unadvised: " + cause;
        if (cause.contains("deadline")) {
            String remedy =
                    "The host is stopped, or this node is overloaded. Try again in a minute; if it lasts, end that sadvised.";
            return CheckResult.warning(Part.TRIAL, text, remedy);
        }
        String remedy = cause.startsWith("cannot start")
                ? "Install sadvise again: the plugin needs the bin and lib that came with it."
                : "Read the host's log: \"journalctl -u sadvise\" for the service, or else " + state + "/host-*.log.";
        return CheckResult.failure(Part.TRIAL, text, remedy);
    }

    /** Trusts whom every user's plugin would, and remembers who runs the host. */
    private static final class Peer implements Predicate<String> {
        private final String account;
        private String user = "";

        Peer(String account) {
            this.account = accountName(account);
        }

        @Override
        public boolean test(String name) {
            user = name;
            return name.equals("root") || name.equals(account);
        }
    }

    /** The site config may give the service's account as a name or as a uid. */
    static String accountName(String account) {
        try {
            return account.matches("\\d+") ? NameService.user(account).name() : account;
        } catch (InputException nameless) {
            return account;
        }
    }
}
