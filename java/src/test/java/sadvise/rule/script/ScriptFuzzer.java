package sadvise.rule.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import sadvise.cluster.Cluster;
import sadvise.job.Request;
import sadvise.job.User;
import sadvise.rule.Finding;
import sadvise.script.option.SbatchError;
import sadvise.script.submit.ParsedSubmission;
import sadvise.script.submit.SbatchReading;
import sadvise.script.submit.ScriptBody;
import sadvise.script.submit.SubmitCommandLine;

/** A Jazzer target: any script is read, judged and fixed without a fault, and fixing it again changes nothing. */
public final class ScriptFuzzer {
    private static final ScriptSettings SITE = ScriptSettings.of(Map.of(), List.of(), List.of("/home"), "/scratch");
    /** The fixer stops after so many steps, so a script with more faults needs a second fix. */
    private static final int MOST_STEPS = 100;

    private ScriptFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        check(new String(bytes, UTF_8));
    }

    public static void check(String text) {
        List<String> argv = List.of("sbatch", "job.sh", "a.fq", "");
        ParsedSubmission parsed = new ParsedSubmission(
                SubmitCommandLine.parse("sbatch", argv.subList(1, 4)), argv, "/work", List.of(), "/home/ada", text);
        assertThat(parsed.inputPaths()).hasSizeLessThanOrEqualTo(512);
        assertThat(parsed.submission(
                                User.named("ada"),
                                Instant.EPOCH,
                                Request.builder().build(),
                                List.of())
                        .bodyDigest())
                .isNotEmpty();
        assertThat(ScriptBody.digest(text + "\n\n# comment\n")).isEqualTo(ScriptBody.digest(text));
        ScriptFixer fixer = new ScriptFixer(ScriptFuzzer::review, List.of());
        FixedScript fix = fixer.fix(text);
        if (fix.repaired().size() < MOST_STEPS) {
            assertThat(fixer.fix(fix.text()).text()).isEqualTo(fix.text());
        }
        if (problems(text).isEmpty()) {
            assertThat(problems(fix.text())).as(fix.text()).isEmpty();
        }
    }

    private static List<SbatchError> problems(String text) {
        return SbatchReading.read(text, "", List.of(), Map.of()).problems();
    }

    private static ScriptAdvice review(String text) {
        ScriptRuleInputs context = Scripts.context(text, List.of(), Cluster.UNKNOWN, SITE);
        List<Finding> findings = ScriptRules.ALL.stream()
                .flatMap(rule -> rule.check(context).stream())
                .toList();
        assertThat(findings)
                .allMatch(found -> found.cost() >= 0
                        && found.cost() <= 1
                        && (found.line() == null
                                || found.line() <= context.lines().count()));
        return new ScriptAdvice(context, List.of(findings));
    }
}
