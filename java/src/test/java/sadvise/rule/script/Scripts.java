package sadvise.rule.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import sadvise.cluster.AccountingConfig;
import sadvise.cluster.Cluster;
import sadvise.cluster.Partition;
import sadvise.cluster.SchedulingConfig;
import sadvise.job.CommandSignature;
import sadvise.job.Submission;
import sadvise.job.User;
import sadvise.lab.Examples;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.RuleSettings;
import sadvise.script.submit.SbatchReading;
import sadvise.script.text.TextEdit;

/** Runs one rule on the lines of a script. */
public final class Scripts {
    private final ScriptRule rule;
    private Cluster cluster = Cluster.UNKNOWN;
    private ScriptSettings settings = ScriptSettings.DEFAULT;
    private List<String> arguments = List.of();

    public Scripts(ScriptRule rule) {
        this.rule = rule;
    }

    /** A script from lines that a pilcrow separates, so that a table can hold it. */
    public static String script(String lines) {
        return "#!/bin/bash\n" + lines.replace('¶', '\n') + "\n";
    }

    public static ScriptRuleInputs context(
            String text, List<String> arguments, Cluster cluster, ScriptSettings settings) {
        SbatchReading reading = SbatchReading.read(text, "job.sh", arguments, Map.of());
        Submission submission = new Submission(
                User.named("ada"),
                Instant.EPOCH,
                reading.components().get(0).request(),
                CommandSignature.UNKNOWN,
                "/home/ada/run",
                text,
                "",
                null);
        return new ScriptRuleInputs(
                JobOnCluster.of(submission, cluster, RuleSettings.DEFAULT), reading, settings, false);
    }

    public Scripts on(Partition partition) {
        cluster = new Cluster(
                "", List.of(), List.of(partition), List.of(), SchedulingConfig.UNKNOWN, AccountingConfig.UNKNOWN);
        return this;
    }

    public Scripts with(ScriptSettings site) {
        settings = site;
        return this;
    }

    public Scripts submittedWith(String... options) {
        arguments = List.of(options);
        return this;
    }

    public List<Finding> findings(String lines) {
        return rule.check(context(script(lines), arguments, cluster, settings));
    }

    public Finding finding(String lines) {
        List<Finding> findings = findings(lines);
        assertThat(findings).hasSize(1);
        return findings.get(0);
    }

    public String suggestion(String lines) {
        return Examples.suggested(List.of(finding(lines)));
    }

    /** The whole text after the edits of every finding. */
    public String edited(String text) {
        List<ScriptFinding> found = rule.diagnose(context(text, arguments, cluster, settings));
        assertThat(found).isNotEmpty();
        return TextEdit.apply(
                text,
                found.stream().flatMap(diagnosis -> diagnosis.edits().stream()).toList());
    }

    public void assertRepairs(String before, String after) {
        assertThat(edited(script(before))).isEqualTo(script(after));
        assertThat(findings(after)).isEmpty();
    }

    public void assertLeavesToUser(String lines) {
        assertThat(edited(script(lines))).isEqualTo(script(lines));
    }
}
