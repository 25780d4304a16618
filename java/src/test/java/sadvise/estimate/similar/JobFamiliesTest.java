package sadvise.estimate.similar;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.estimate.SimilarRuns;
import sadvise.estimate.TestRuns;
import sadvise.estimate.UserHistory;
import sadvise.history.Run;
import sadvise.job.CommandSignature;
import sadvise.job.Submission;
import sadvise.script.submit.CommandSignatures;

class JobFamiliesTest {
    private static String family(String name, String submitLine) {
        Run run = new TestRuns()
                .named(name)
                .signed(
                        submitLine.isEmpty()
                                ? CommandSignature.UNKNOWN
                                : CommandSignatures.ofSubmitLine(submitLine, "/work"))
                .next();
        return new UserHistory(TestRuns.SAMPLED).familyOf(run);
    }

    private static int similarRuns(TestRuns runs) {
        return similar(runs.history(), runs.submission()).recent().size();
    }

    private static SimilarRuns similar(UserHistory history, Submission submission) {
        return history.similarTo(submission, EffectiveRequest.of(submission.request(), Cluster.UNKNOWN));
    }

    @ParameterizedTest
    @CsvSource({
        "align_S12, align_S345",
        "align_SRR1234567, align_ERR99",
        "qc-2025-01-07, qc-2025-11-30",
        "fit_a3f9c2e1, fit_bead0417",
        "sample42.sh, sample7.sh",
        "nf-RNASEQ_STAR_(liver), nf-RNASEQ_STAR_(brain_rep2)",
        "cromwell_0a1b2c3d_call_variants, cromwell_deadbeef_call_variants",
        "snakejob.bwa_map.3.sh, snakejob.bwa_map.41.sh"
    })
    void samplesDatesAndHashesDoNotSplitAFamily(String one, String other) {
        assertThat(family(one, "")).isEqualTo(family(other, ""));
    }

    @ParameterizedTest
    @CsvSource({
        "align, sort",
        "step1.sh, step2.sh",
        "nf-BOWTIE_(a), nf-BOWTIE2_(a)",
        "cromwell_0a1b2c3d_map, cromwell_0a1b2c3d_sort",
        "snakejob.map.3.sh, snakejob.sort.3.sh"
    })
    void otherWorkIsAnotherFamily(String one, String other) {
        assertThat(family(one, "")).isNotEqualTo(family(other, ""));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "wrap",
                "bash",
                "interactive",
                "sbatch",
                "submitit",
                "python3",
                "sys/dashboard/sys/jupyter",
                "6f1c2a9e-77b0-4c1d-9a55-0c3e8d2b1f64"
            })
    void aGenericNameMakesNoFamily(String name) {
        assertThat(similarRuns(new TestRuns().named(name).add(5))).isZero();
    }

    @Test
    void theScriptDecidesWhereItIsKnown() {
        assertThat(family("liver", "sbatch -J liver align.sh liver.fq"))
                .isEqualTo(family("brain", "sbatch -J brain align.sh brain.fq"));
        assertThat(family("job.sh", "sbatch run17/job.sh")).isEqualTo(family("job.sh", "sbatch run18/job.sh"));
        assertThat(family("job.sh", "sbatch maize/job.sh")).isNotEqualTo(family("job.sh", "sbatch climate/job.sh"));
        assertThat(family("a.sh", "sbatch a.sh in.fq")).isNotEqualTo(family("a.sh", "sbatch a.sh --full in.fq"));
    }

    @Test
    void aWrappedCommandIsKnownByItsShape() {
        assertThat(family("wrap", "sbatch --wrap=bwa mem a.fq"))
                .isEqualTo(family("wrap", "sbatch --wrap=bwa mem b.fq"))
                .isNotEqualTo(family("wrap", "sbatch --wrap=gzip a.fq"));
    }

    @Test
    void snakemakesJobsAreKnownByTheirRuleAcrossRuns() {
        String line = "sbatch --wrap=python -m snakemake --target-jobs %s --cores all";
        assertThat(family("6f1c2a9e-77b0-4c1d-9a55-0c3e8d2b1f64", line.formatted("map:sample=A")))
                .isEqualTo(family("abcdefab-cdef-4c1d-9a55-0c3e8d2b1f00", line.formatted("map:sample=B")))
                .isNotEqualTo(family("6f1c2a9e-77b0-4c1d-9a55-0c3e8d2b1f64", line.formatted("sort:sample=A")));
    }

    @Test
    void submititsJobsAreKnownByTheirDirectory() {
        assertThat(family("submitit", "sbatch train/.submission_file_0a1b2c3d4e5f.sh"))
                .isEqualTo(family("submitit", "sbatch train/.submission_file_ffe91c77d2a0.sh"))
                .isNotEqualTo(family("submitit", "sbatch plots/.submission_file_0a1b2c3d4e5f.sh"));
    }

    @Test
    void historyWithoutSubmitLinesCountsByName() {
        assertThat(similarRuns(
                        new TestRuns().add(4).signed(CommandSignatures.ofSubmitLine("sbatch align.sh a.fq", "/work"))))
                .isEqualTo(4);
    }

    @Test
    void aScriptCheckedWithoutItsArgumentsFindsItsRuns() {
        assertThat(similarRuns(new TestRuns()
                        .signed(CommandSignatures.ofSubmitLine("sbatch align.sh a.fq", "/work"))
                        .add(4)
                        .signed(CommandSignatures.ofSubmitLine("sbatch align.sh", "/work"))))
                .isEqualTo(4);
    }

    @Test
    void sampleNamesWithoutDigitsShowOnceTenShareAWordAndARequest() {
        TestRuns runs = new TestRuns();
        for (String organ : "liver lung skin gut eye ear bone blood kidney".split(" ", -1)) {
            runs.named(organ + "_align").add(1);
        }
        runs.named("heart_align");
        assertThat(similar(runs.history(), runs.submission()).isSameCode())
                .as("nine justify no cut")
                .isFalse();
        assertThat(similarRuns(runs.named("brain_align").add(1).named("heart_align")))
                .isEqualTo(10);
        assertThat(similar(runs.history(), runs.submission()).isSameCode()).isTrue();
        assertThat(similarRuns(runs.memory("7G", "40G"))).isZero();
    }
}
