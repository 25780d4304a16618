package sadvise.e2e;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.TreeSet;
import sadvise.bridge.HostOptions;
import sadvise.bridge.HostReply;
import sadvise.bridge.HostRequest;
import sadvise.bridge.Responder;
import sadvise.bridge.ResponderProvider;
import sadvise.job.SlurmOption;

/**
 * A responder that does what a submission's {@code SADVISE_TEST_*} variables say, and writes what it hears to the file
 * {@code heard} beside the site config. It runs inside the real host.
 */
public final class ScriptedResponder implements ResponderProvider, Responder {
    private Path heard;

    @Override
    public Responder open(HostOptions options) {
        heard = options.siteConfig().resolveSibling("heard");
        note("opened " + options + " environment "
                + new TreeSet<>(System.getenv().keySet()));
        return this;
    }

    @Override
    public HostReply answer(long uid, HostRequest call) {
        if (call instanceof HostRequest.Query query) {
            return new HostReply.Answer(uid + " asked " + query.text());
        }
        note("uid " + uid + " " + call);
        return call instanceof HostRequest.Submit submit ? judge(submit) : new HostReply.Answer("");
    }

    @Override
    public void close() {
        note("closed");
    }

    private static HostReply judge(HostRequest.Submit submit) {
        if (!told(submit, "THROW").isEmpty()) {
            throw new IllegalStateException(told(submit, "THROW"));
        }
        if (!told(submit, "SHOUT").isEmpty()) {
            System.err.println("x".repeat(Integer.parseInt(told(submit, "SHOUT"))));
        }
        List<String> read = words(submit, "READ");
        List<String> size = words(submit, "SIZE");
        boolean served = (size.isEmpty() && submit.read().stream().anyMatch(file -> read.contains(file.path())))
                || !submit.sized().isEmpty();
        if ((!served && read.size() + size.size() > 0)
                || !told(submit, "INSATIABLE").isEmpty()) {
            return new HostReply.Need(read, size);
        }
        String action = told(submit, "ACTION");
        List<SlurmOption> set = words(submit, "SET").stream()
                .map(word -> word.split("=", 2))
                .map(pair -> new SlurmOption(pair[0], pair[1]))
                .toList();
        return new HostReply.Verdict(
                action.isEmpty() ? HostReply.Action.PROCEED : HostReply.Action.valueOf(action),
                told(submit, "TEXT"),
                set,
                "ticket-" + submit.component());
    }

    private static String told(HostRequest.Submit submit, String what) {
        return submit.environment().getOrDefault("SADVISE_TEST_" + what, "");
    }

    private static List<String> words(HostRequest.Submit submit, String what) {
        return told(submit, what).isEmpty()
                ? List.of()
                : List.of(told(submit, what).split(" "));
    }

    private synchronized void note(String line) {
        try {
            Files.writeString(
                    heard, line.replace("\n", "\\n") + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
