package sadvise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sadvise.lab.InProcess;
import sadvise.lab.Result;
import sadvise.rule.RuleNames;

class EverydayCommandsTest {
    @TempDir
    Path home;

    private Result sadvise(String... arguments) {
        return InProcess.offline(home).run(arguments);
    }

    @Test
    void everyRuleHasAPage() {
        for (String rule : RuleNames.ALL) {
            assertThat(sadvise("explain", rule).ok()).startsWith(rule + "\n").hasSizeGreaterThan(200);
            assertThat(sadvise("explain").ok()).contains(rule + " ");
        }
    }

    @Test
    void aMisspeltWordGetsTheNearestOne() {
        assertThat(sadvise("explain", "mem-teir").err()).contains("did you mean \"mem-tier\"");
        assertThat(sadvise("chek").err()).contains("did you mean \"check\"");
        assertThat(sadvise("chek").status()).isEqualTo(2);
    }

    @Test
    void checkWithoutSlurmSaysWhatItSkipped() throws IOException {
        Result result = sadvise(
                "check",
                Files.writeString(home.resolve("a.sh"), "#!/bin/sh\n#SBATCH --mem=1.5G\ntrue\n")
                        .toString());
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.out()).contains("line 2");
        assertThat(result.err()).contains("skipped the cluster and your history");
    }

    @Test
    void checkSaysThatAJobForAnotherClusterWasNotJudgedOnThisOne() throws IOException {
        String script =
                Files.writeString(home.resolve("a.sh"), "#!/bin/sh\ntrue\n").toString();

        assertThat(sadvise("check", "--cluster", "config/cluster.toml", script, "--", "-M", "there")
                        .err())
                .contains("another cluster");
        assertThat(sadvise("check", "--cluster", "config/cluster.toml", script, "--", "-M", "example")
                        .err())
                .doesNotContain("another cluster");
    }

    @Test
    void checkOffersFixOnlyWhereItWouldChangeSomething() throws IOException {
        Path crlf = Files.writeString(home.resolve("crlf.sh"), "#!/bin/sh\r\n#SBATCH -t 5\r\ntrue\r\n");
        Path variable = Files.writeString(home.resolve("variable.sh"), "#!/bin/sh\n#SBATCH --mem=$MEM\ntrue\n");

        assertThat(sadvise("check", crlf.toString()).out()).contains("sadvise fix " + crlf);
        assertThat(sadvise("check", variable.toString()).out())
                .contains("directive-invalid")
                .doesNotContain("sadvise fix");
    }

    @Test
    void checkNamesWhatIsWrongWithAFile() throws IOException {
        Map<Path, String> causes = Map.of(
                home.resolve("none"),
                "no such file",
                home,
                "is a directory",
                Files.write(home.resolve("binary"), new byte[] {0x7f, 'E', 'L', 'F', 0, 0}),
                "is a binary file",
                Files.writeString(home.resolve("large"), "#".repeat((1 << 20) + 1)),
                "larger than the limit of 1 MiB");
        causes.forEach((file, cause) -> {
            Result result = sadvise("check", file.toString());
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains(file.toString(), cause).hasLineCount(1);
        });
    }

    @Test
    void initNeverOverwritesAndConfigSaysWhereEachValueCameFrom() throws IOException {
        Path file = home.resolve(".config/sadvise/config.toml");
        sadvise("init").ok();
        assertThat(file).hasSameTextualContentAs(Path.of("config/config.toml"));
        Files.writeString(file, "\nmode = \"ask\"\n");
        Files.writeString(home.resolve("site.toml"), "[defaults]\nmode = \"off\"\ncaution = \"high\"\n");
        assertThat(sadvise("init").out()).contains("left as it is");
        assertThat(sadvise("config").ok())
                .containsPattern("mode +ask +" + file + ":2")
                .containsPattern("caution +high +" + home + "/site.toml:3")
                .containsPattern("output +terminal +default");
    }

    @Test
    void policyPreviewSaysWhoWouldHaveBeenWarnedOrStopped() throws IOException {
        StringBuilder log = new StringBuilder(
                "JobID|User|JobName|State|Submit|Start|End|Elapsed|Timelimit|AllocCPUS|NNodes|ReqMem|MaxRSS\n");
        for (int day = 1; day <= 9; day++) {
            for (String user : List.of("ada", "bob")) {
                String id = day + (user.equals("ada") ? "1" : "2");
                String times = "|COMPLETED|2027-01-0#T08:00:00|2027-01-0#T08:00:00|2027-01-0#T09:00:00|01:00:00|"
                        .replace("#", "" + day);
                log.append(id + "|" + user + "|align" + times + "02:00:00|1|1|" + (user.equals("ada") ? "64G" : "4G")
                        + "|\n" + id + ".batch||batch" + times + "|1|1||2G\n");
            }
        }
        Path site = Files.writeString(
                home.resolve("new.toml"),
                "[[limit]]\nname = \"ratio\"\nmax_mem_ratio = 4\nfrom = 2030-01-01\nescalate = { after = 2, within = \"30d\", to = \"refuse\" }\n");
        String preview = sadvise(
                        "policy",
                        "preview",
                        site.toString(),
                        "--history",
                        Files.writeString(home.resolve("log"), log).toString())
                .ok();
        assertThat(preview)
                .contains("18 submissions of 2 users", "ratio: 6 submissions of 1 user")
                .containsPattern("ada +2 +0 +0 +4")
                .doesNotContain("bob");
        assertThat(InProcess.offline(home)
                        .refusal("policy", "preview", site.toString(), "--history", home + "/log", "--since", "7d"))
                .contains("a file is replayed whole");
    }
}
