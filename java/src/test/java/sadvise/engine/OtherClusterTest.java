package sadvise.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.cluster.Cluster;
import sadvise.config.SiteConfig;
import sadvise.config.UserConfig;
import sadvise.context.ContextLoader;
import sadvise.estimate.TestRuns;
import sadvise.job.Submission;
import sadvise.lab.Examples;
import sadvise.policy.SubmitKind;
import sadvise.script.submit.SbatchReading;
import sadvise.settings.JobSettings;

/** A job that {@code --clusters} may send elsewhere is not judged by this cluster's nodes or history. */
class OtherClusterTest {
    private static final Cluster HERE = Examples.cluster("""
            name = "here"
            [[nodes]]
            count = 4
            cpus = 32
            memory = "128G"
            """);

    @ParameterizedTest
    @CsvSource({
        "'', true",
        "-M here, true",
        "-M there, false",
        "'--clusters=here,there', false",
        "-M all, false",
        "--cluster=there, false"
    })
    void isAdvisedAndChangedOnlyIfItWillRunHere(String option, boolean advised) {
        TestRuns runs =
                new TestRuns().memory("2G", "60G").time("1:00:00", "1-0").add(20);
        String text = "#!/bin/sh\n#SBATCH -J align " + option + "\nalign\n";
        Map<String, String> environment = Map.of("SADVISE_MODE", "apply");
        SbatchReading script = SbatchReading.read(text, "align", List.of(), environment);
        Submission submission = runs.submission(
                runs.request().clusters(script.components().get(0).request().clusters()));
        Decision decision = ContextLoader.withoutLimits(
                        SiteConfig.ABSENT, UserConfig.ABSENT, List.of(), HERE, fault -> {})
                .decide(
                        new Job(
                                submission,
                                script,
                                JobSettings.read("align", text, environment),
                                false,
                                false,
                                SubmitKind.BATCH,
                                List.of()),
                        runs.history(),
                        Context.Coverage.COMPLETE,
                        Purpose.CHECK);

        assertThat(decision.findings().isEmpty()).isNotEqualTo(advised);
        assertThat(decision.options().isEmpty()).isNotEqualTo(advised);
        assertThat(HERE.mayRun(submission.request())).isNotEqualTo(option.matches("(-M |--cluster=)there"));
    }
}
