package sadvise.script.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import sadvise.job.CommandSignature;

class CommandSignaturesTest {
    private static CommandSignature typed(String... argv) {
        CommandSignature signature = CommandSignatures.of(List.of(argv), "/home/ada");
        assertThat(CommandSignatures.ofSubmitLine(String.join(" ", argv), "/home/ada"))
                .isEqualTo(signature);
        return signature;
    }

    @Test
    void findsTheScriptAfterOptionsWhoseQuotingIsLost() {
        assertThat(typed("/usr/bin/sbatch", "-J", "two words", "--mem", "4G", "../x/job.sh", "a")
                        .script())
                .isEqualTo("/home/x/job.sh");
        assertThat(typed("sbatch", "--container-image", "ubuntu", "--made-up", "job.sh")
                        .script())
                .isEqualTo("/home/ada/job.sh");
        assertThat(typed("sbatch", "--wrap", "bash job.sh").script()).isEmpty();
        assertThat(typed("srun", "job.sh").script()).isEmpty();
    }

    @Test
    void tellsApartScriptsWhosePathsHaveSpacesAndKeepsNoLaterWord() {
        CommandSignature qc = typed("sbatch", "DNA project - old/qc.sh", "a.fq");
        assertThat(typed("sbatch", "DNA project - old/qc.sh", "b.fq").shape()).isEqualTo(qc.shape());
        assertThat(typed("sbatch", "DNA project - old/assemble.sh", "a.fq").shape())
                .isNotEqualTo(qc.shape());
        assertThat(typed("sbatch", "runner", "hunter2", "fit.py").toString()).doesNotContain("hunter2");
    }

    private static CommandSignature submitted(String script) {
        return CommandSignatures.ofSubmission(
                SubmitCommandLine.parse("sbatch", List.of(script)), List.of("sbatch", script), "/w");
    }

    @Test
    void aSubmissionKeepsAPathThatAccountingCannotReadBack() {
        CommandSignature recorded = CommandSignatures.ofSubmitLine("sbatch my data/run", "/w");
        assertThat(submitted("my data/run").script())
                .isEqualTo("/w/my data/run")
                .isNotEqualTo(recorded.script());
        assertThat(submitted("my data/run").lineDigest()).isEqualTo(recorded.lineDigest());
        assertThat(submitted("my data/run.sh"))
                .isEqualTo(CommandSignatures.ofSubmitLine("sbatch my data/run.sh", "/w"));
    }

    @Test
    void followsChdirAsAccountingDoes() {
        assertThat(CommandSignatures.of(List.of("sbatch", "-D", "run", "job.sh"), "/home/ada"))
                .isEqualTo(CommandSignatures.ofSubmitLine("sbatch -D run job.sh", "/home/ada/run"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            sbatch a.sh sample42.fq ~ sbatch --mem=4G a.sh liver.fq.gz
            sbatch a.sh --day 2024-01-02 x.bam y.bam ~ sbatch a.sh --day=9f8e7d6c z.bam
            sbatch --wrap python fit.py --seed 1 alice ~ sbatch --wrap=python fit.py --seed 22 bob --mem 4G
            srun -n 4 ./run_20240101.sh -t4 ~ srun ./run_20240302.sh -t16
            """)
    void shapeIgnoresValues(String a, String b) {
        assertThat(CommandSignatures.ofSubmitLine(a, "/").shape())
                .isEqualTo(CommandSignatures.ofSubmitLine(b, "/").shape());
        assertThat(CommandSignatures.ofSubmitLine(a, "/").lineDigest())
                .isNotEqualTo(CommandSignatures.ofSubmitLine(b, "/").lineDigest());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
            sbatch --wrap python fit.py ~ sbatch --wrap python plot.py
            sbatch --wrap cd x && samtools sort a ~ sbatch --wrap cd x && samtools index a
            sbatch --wrap python -m snakemake --target-jobs map:s=1 ~ sbatch --wrap python -m snakemake --target-jobs call:s=1
            srun bowtie a ~ srun bowtie2 a
            srun apptainer exec i.sif blastn ~ srun apptainer exec i.sif blastp
            sbatch a.sh --fast ~ sbatch a.sh --exact
            """)
    void shapeTellsProgramsAndFlagsApart(String a, String b) {
        assertThat(CommandSignatures.ofSubmitLine(a, "/").shape())
                .isNotEqualTo(CommandSignatures.ofSubmitLine(b, "/").shape());
    }

    @Test
    void keepsNoArgumentText() {
        assertThat(typed("sbatch", "--export=TOKEN=hunter2", "job.sh", "--password", "hunter2")
                        .toString())
                .doesNotContain("hunter2");
        assertThat(typed("sbatch", "--wrap", "login hunter2").toString()).doesNotContain("hunter2");
    }
}
