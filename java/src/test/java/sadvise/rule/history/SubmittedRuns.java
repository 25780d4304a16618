package sadvise.rule.history;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import sadvise.cluster.Cluster;
import sadvise.estimate.TestRuns;
import sadvise.estimate.UserHistory;
import sadvise.history.ResourceAmounts;
import sadvise.history.SubmissionRecord;
import sadvise.job.Caution;
import sadvise.job.CommandSignature;
import sadvise.job.InputPathSize;
import sadvise.job.Memory;
import sadvise.job.Submission;
import sadvise.render.text.AdviceText;
import sadvise.rule.Finding;
import sadvise.script.submit.CommandSignatures;
import sadvise.script.submit.ParsedSubmission;
import sadvise.script.submit.SubmitCommandLine;
import sadvise.system.terminal.TerminalStyle;

/** A user's history, made by submitting scripts as the hook would see them. A null body is a job without a script. */
final class SubmittedRuns {
    final TestRuns runs = new TestRuns().memory("400M", "60G");
    final UserHistory history = new UserHistory(TestRuns.SAMPLED);
    Cluster cluster = Advised.CLUSTER;
    String directory = "/work";

    /** The job name that the script sets; empty for none. */
    String name = "";

    UnaryOperator<SubmissionRecord> asRecorded = UnaryOperator.identity();

    /** The size of every path that is named; null when none exists. */
    Memory input;

    boolean inputComplete = true;

    /** By path, the bytes of files that differ from {@link #input}, and when files last changed. */
    final Map<String, Long> sizes = new HashMap<>();

    final Map<String, Long> modified = new HashMap<>();

    void run(int count, String body, String... words) {
        for (int i = 0; i < count; i++) {
            Submission job = submission(body, words);
            history.add(asRecorded.apply(new SubmissionRecord(
                    "t" + runs.all().size(),
                    "user",
                    runs.now(),
                    job.request().name(),
                    job.signature(),
                    job.bodyDigest(),
                    job.inputs(),
                    ResourceAmounts.NONE,
                    ResourceAmounts.NONE,
                    ResourceAmounts.NONE,
                    "",
                    1)));
            unseen(1, true, words);
        }
    }

    /** Runs that only accounting knows of. */
    void unseen(int count, boolean withSubmitLine, String... words) {
        runs.named(
                        !name.isEmpty()
                                ? name
                                : SubmitCommandLine.parse("sbatch", List.of(words))
                                        .defaultJobName())
                .signed(
                        withSubmitLine
                                ? CommandSignatures.ofSubmitLine("sbatch " + String.join(" ", words), directory)
                                : CommandSignature.UNKNOWN);
        for (int i = 0; i < count; i++) {
            history.add(runs.next());
        }
    }

    List<Finding> advice(String body, String... words) {
        return Advised.on(history, submission(body, words), cluster, Caution.NORMAL);
    }

    List<String> rules(String body, String... words) {
        return advice(body, words).stream().map(Finding::rule).toList();
    }

    String heading(String body, String... words) {
        return new AdviceText(new TerminalStyle(200, false)).heading(words[0], advice(body, words));
    }

    private Submission submission(String body, String... words) {
        ParsedSubmission parsed = new ParsedSubmission(
                SubmitCommandLine.parse("sbatch", List.of(words)),
                Stream.concat(Stream.of("sbatch"), Stream.of(words)).toList(),
                directory,
                SubmitCommandLine.parse("sbatch", List.of(words)).options(),
                "/home/user",
                body == null ? null : "#!/bin/bash\n" + body + "\n");
        Submission plain = runs.named(name).submission();
        return parsed.submission(
                plain.user(),
                plain.at(),
                plain.request(),
                parsed.inputPaths().stream()
                        .map(path -> new InputPathSize(
                                path,
                                sizes.getOrDefault(path, input == null ? -1 : input.bytes()),
                                inputComplete,
                                modified.getOrDefault(path, 0L)))
                        .toList());
    }
}
