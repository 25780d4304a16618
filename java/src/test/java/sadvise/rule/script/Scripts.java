package sadvise.rule.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import sadvise.cluster.Accounting;
import sadvise.cluster.Cluster;
import sadvise.cluster.Partition;
import sadvise.cluster.Scheduling;
import sadvise.job.Signature;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.lab.Examples;
import sadvise.rule.Finding;
import sadvise.rule.Situation;
import sadvise.rule.Tuning;
import sadvise.script.Edit;
import sadvise.script.Sbatch;

/** Runs one rule on the lines of a script. */
final class Scripts {
    private final ScriptRule rule;
    private Cluster cluster = Cluster.UNKNOWN;
    private ScriptSettings settings = ScriptSettings.DEFAULT;
    private List<String> arguments = List.of();

    Scripts(ScriptRule rule) {
        this.rule = rule;
    }

    /** A script from lines that a pilcrow separates, so that a table can hold it. */
    static String script(String lines) {
        return "#!/bin/bash\n" + lines.replace('¶', '\n') + "\n";
    }

    static ScriptContext context(String text, List<String> arguments, Cluster cluster, ScriptSettings settings) {
        Sbatch reading = Sbatch.read(text, "job.sh", arguments, Map.of());
        Submission submission = new Submission(
                User.named("ada"),
                Instant.EPOCH,
                reading.components().get(0).request(),
                Signature.UNKNOWN,
                "/home/ada/run",
                text,
                "",
                null);
        return ScriptContext.of(Situation.of(submission, cluster, Tuning.DEFAULT), reading, settings);
    }

    Scripts on(Partition partition) {
        cluster = new Cluster("", List.of(), List.of(partition), List.of(), Scheduling.UNKNOWN, Accounting.UNKNOWN);
        return this;
    }

    Scripts with(ScriptSettings site) {
        settings = site;
        return this;
    }

    Scripts submittedWith(String... options) {
        arguments = List.of(options);
        return this;
    }

    List<Finding> findings(String lines) {
        return rule.check(context(script(lines), arguments, cluster, settings));
    }

    Finding finding(String lines) {
        List<Finding> findings = findings(lines);
        assertThat(findings).hasSize(1);
        return findings.get(0);
    }

    String suggestion(String lines) {
        return Examples.suggested(List.of(finding(lines)));
    }

    /** The whole text after the edits of every finding. */
    String edited(String text) {
        List<Diagnosis> found = rule.diagnose(context(text, arguments, cluster, settings));
        assertThat(found).isNotEmpty();
        return Edit.apply(
                text,
                found.stream().flatMap(diagnosis -> diagnosis.edits().stream()).toList());
    }

    void assertRepairs(String before, String after) {
        assertThat(edited(script(before))).isEqualTo(script(after));
        assertThat(findings(after)).isEmpty();
    }

    void assertLeavesToUser(String lines) {
        assertThat(edited(script(lines))).isEqualTo(script(lines));
    }
}
