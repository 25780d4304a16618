package sadvise.analysis.history;

import java.io.File;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.replay.SubmissionRebuilder;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.job.CommandSignature;
import sadvise.job.InputException;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.RequestBuilder;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.script.submit.SbatchReading;
import sadvise.system.ScriptFile;

/**
 * The request of a family's latest run. Accounting has totals, so the kinds of option come from the command line or the
 * script where those show them.
 *
 * @param memoryKindKnown false when {@code --mem} is a guess
 * @param taskLayoutKnown false when the count of tasks is a guess
 */
public record LatestRequest(Submission submission, boolean memoryKindKnown, boolean taskLayoutKnown) {
    /**
     * Rebuilds the request as a submission that is made now.
     *
     * @param runs in the order of submission
     * @param readScript whether the runs are the caller's own, so that their script may be read
     */
    static LatestRequest of(List<Run> runs, User user, Instant now, boolean readScript) {
        Run last = runs.get(runs.size() - 1);
        String array = last.arrayId();
        List<Run> together = Stream.concat(
                        Stream.of(last),
                        runs.stream()
                                .limit(runs.size() - 1L)
                                .filter(run -> array != null && array.equals(run.arrayId())))
                .toList();
        Request totals = SubmissionRebuilder.of(user, Objects.requireNonNullElse(last.submit(), now), together)
                .request();
        RequestBuilder request = totals.toBuilder().array(last.submit() == null ? null : totals.array());
        String text = readScript ? textOf(last.signature().script()) : null;
        Request script = text == null
                ? null
                : SbatchReading.ofScript(text).components().get(0).request();
        if (script != null) {
            request.timeMin(script.timeMin()).signalLead(script.signalLead());
        }
        Allocation held = last.allocation();
        MemoryRequest.Kind kind = held.memoryKind() != null || script == null || script.memory() == null
                ? held.memoryKind()
                : script.memory().kind();
        if (kind != null) {
            request.memory(held.memoryAs(kind));
        }
        boolean sameLayout = script != null && hasLayout(script, held);
        if (script != null && sameLayout) {
            request.ntasks(script.ntasks())
                    .ntasksPerNode(script.ntasksPerNode())
                    .cpusPerTask(script.cpusPerTask());
        }
        return new LatestRequest(
                Submission.of(user, now, request.build())
                        .withSignature(last.signature())
                        .withScriptText(text),
                kind != null || script != null,
                sameLayout);
    }

    LatestRequest withSignature(CommandSignature signature) {
        return new LatestRequest(submission.withSignature(signature), memoryKindKnown, taskLayoutKnown);
    }

    private static boolean hasLayout(Request script, Allocation held) {
        EffectiveRequest effective = EffectiveRequest.of(script, Cluster.UNKNOWN);
        return effective.cpus() == held.cpus() && effective.nodes() == held.nodes();
    }

    /** Null when there is no script to read. */
    private static @Nullable String textOf(String path) {
        try {
            return new File(path).isFile() ? ScriptFile.textOf(path) : null;
        } catch (InputException unreadable) {
            return null;
        }
    }
}
