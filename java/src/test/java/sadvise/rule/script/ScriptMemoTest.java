package sadvise.rule.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.cluster.Cluster;
import sadvise.rule.Finding;
import sadvise.rule.script.parallel.ThreadsOver;

class ScriptMemoTest {
    private final ScriptMemo memo = new ScriptMemo();
    private int judged;

    private List<Finding> findings(String lines, String... arguments) {
        return memo.findings(
                Scripts.context(Scripts.script(lines), List.of(arguments), Cluster.UNKNOWN, ScriptSettings.DEFAULT),
                context -> {
                    judged++;
                    return new ThreadsOver().check(context);
                });
    }

    @Test
    void judgesALoopOfSubmissionsOnce() {
        assertThat(findings("bwa -t 8", "-c2", "-J", "a", "job.sh", "a.fq"))
                .hasSize(1)
                .isEqualTo(findings("bwa -t 8", "-c2", "-J", "b", "job.sh", "b.fq"));
        assertThat(judged).isEqualTo(1);
    }

    @Test
    void judgesAgainWhenTheScriptOrTheRequestChanges() {
        assertThat(findings("bwa -t 8", "-c2")).hasSize(1);
        assertThat(findings("bwa -t 8", "-c8")).isEmpty();
        assertThat(findings("bwa -t 2", "-c2")).isEmpty();
        assertThat(findings("bwa -t 8", "-c2", "--wrap", "true")).isEmpty();
    }
}
