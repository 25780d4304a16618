package sadvise.scheduler.slurm.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.scheduler.slurm.SlurmException;
import sadvise.scheduler.slurm.Sstat;
import sadvise.scheduler.slurm.text.SlurmValues;

/**
 * Asks {@code sadvise-sstat}, which runs sstat as SlurmUser: slurmd shows other users' steps to no other account but
 * root. The reply is "account NAME", sstat's rows among its log lines, and "status N".
 */
final class SstatSocket {
    /** Longer than the program gives sstat. */
    private static final Duration TIMEOUT = Duration.ofSeconds(75);

    private static final int MAX_REPLY_BYTES = 16 << 20;
    private static final String TIMED_OUT = "status 124";

    /** sstat prints no row and no error for a step that has ended on one of its nodes. Only its log has them all. */
    private static final Pattern REQUESTED = Pattern.compile("requesting info for StepId=(\\d+)\\.(\\S+)");

    private static final Pattern OF_A_JOB = Pattern.compile("^\\d|StepId=|JobId=");

    private SstatSocket() {}

    static JobMonitor.Samples ask(Path socket, List<String> rawIds) throws SlurmException {
        String request = String.join(",", Sstat.FIELDS) + " " + String.join(",", rawIds) + "\n";
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            CompletableFuture.delayedExecutor(TIMEOUT.toSeconds(), TimeUnit.SECONDS, Runnable::run)
                    .execute(() -> endInput(channel));
            channel.write(UTF_8.encode(request));
            return parse(new String(Channels.newInputStream(channel).readNBytes(MAX_REPLY_BYTES), UTF_8));
        } catch (IOException e) {
            throw new SlurmException(
                    SlurmException.Kind.FAILED,
                    "cannot ask sstat through " + socket + ": " + e.getMessage()
                            + "; run: systemctl enable --now sadvise-sstat.socket");
        }
    }

    static JobMonitor.Samples parse(String reply) throws SlurmException {
        List<String> lines = reply.lines().filter(line -> !line.isBlank()).toList();
        String last = lines.isEmpty() ? "" : lines.get(lines.size() - 1);
        if (lines.isEmpty()
                || !lines.get(0).startsWith("account ")
                || !(last.equals("status 0") || last.equals(TIMED_OUT))) {
            // Any user can read this in the status, so nothing of a job's goes into it.
            List<String> general = lines.stream()
                    .filter(line -> !OF_A_JOB.matcher(line).find())
                    .toList();
            String end = String.join("; ", general.subList(Math.max(0, general.size() - 2), general.size()));
            throw new SlurmException(
                    SlurmException.Kind.FAILED,
                    "sadvise-sstat failed: " + (end.isEmpty() ? "it gave no answer" : SlurmValues.excerpt(end, 300)));
        }
        Map<String, Set<String>> requested = new HashMap<>();
        Map<String, Map<String, Sstat.Sample>> answered = new HashMap<>();
        String lastJob = "";
        int nodeRequests = 0;
        for (String line : lines) {
            Matcher step = REQUESTED.matcher(line);
            if (step.find()) {
                lastJob = step.group(1);
                requested.computeIfAbsent(lastJob, id -> new HashSet<>()).add(step.group(2));
            } else if (line.startsWith(lastJob + ".")) {
                Sstat.Sample sample = Sstat.parse(line).orElse(null);
                if (sample != null) {
                    answered.computeIfAbsent(lastJob, id -> new HashMap<>()).put(sample.step(), sample);
                    nodeRequests += sample.nodes().size();
                }
            }
        }
        if (last.equals(TIMED_OUT)) {
            answered.remove(lastJob);
        }
        Map<String, List<Sstat.Sample>> complete = new HashMap<>();
        answered.forEach((id, steps) -> {
            if (steps.keySet().equals(requested.get(id))) {
                complete.put(id, new ArrayList<>(steps.values()));
            }
        });
        return new JobMonitor.Samples(lines.get(0).substring("account ".length()), complete, nodeRequests);
    }

    private static void endInput(SocketChannel channel) {
        try {
            channel.shutdownInput();
        } catch (IOException closedInTime) {
            // The reply has been read.
        }
    }
}
