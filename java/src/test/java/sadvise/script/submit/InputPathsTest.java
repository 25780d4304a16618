package sadvise.script.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InputPathsTest {
    private static InputPaths of(String script, List<String> arguments) {
        return new InputPaths(script, arguments, "", "", "/home/ada/w", "/home/ada/w", "/home/ada");
    }

    private static List<String> named(String script, String... arguments) {
        return of(script, List.of(arguments)).paths().stream()
                .map(path -> path.replace("/home/ada/w/", ""))
                .toList();
    }

    @Test
    void inputsAreWhatIsReadAndNotWritten() {
        String script = """
                #!/bin/bash
                REF=/ref/hg38.fa
                module load bwa/0.7.17
                align $REF "$1" ${SAMPLE}.fq > aligned.sam
                sort -o "$2" aligned.sam
                cd data
                python fit.py --table=counts.tsv --rate 1 --output fit.csv < list.txt
                cd $TMPDIR
                sort late.txt
                """;
        assertThat(named(script, "s1.fq", "s1.bam"))
                .containsExactlyInAnyOrder("s1.fq", "/ref/hg38.fa", "data/list.txt", "data/counts.tsv");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
        load data ~ data
        load --in=/scratch/ada/reads/ ~ /scratch/ada/reads
        load reads/*.fq ~ reads/*.fq
        load S1_R{1,2}.f?q ~ S1_R*.f*q
        load $(ls reads/*.fq) ~ reads/*.fq
        load $HOME/reads ~ /home/ada/reads
        cd /tmp; load "$SLURM_SUBMIT_DIR/reads" ~ reads
        cd $SLURM_SUBMIT_DIR/reads; load . ~ reads
        IN=${1:-reads}; load $IN/*.fq ~ reads/*.fq
        load "${2:-$HOME/a.fq}" ~ /home/ada/a.fq
        load in/s_${SLURM_ARRAY_TASK_ID}.fq > s_${SLURM_ARRAY_TASK_ID}.sam ~ in/s_?.fq
        I=$SLURM_ARRAY_TASK_ID; load reads/$I --seed $I ${I}p ~ reads/?
        """)
    void directoriesAndPatternsAreInputs(String script, String input) {
        assertThat(named(script)).containsExactly(input);
    }

    @Test
    void anArgumentIsAnInputUnlessTheScriptOnlyWritesThere() {
        assertThat(named("load \"$1\"/*.dat > $2/sum.txt", "reads", "monday")).containsExactly("reads");
        assertThat(named("load $1 > $1/sum.txt", "reads")).containsExactly("reads");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cd $SLURM_SUBMIT_DIR; fit . .. / $HOME $SLURM_SUBMIT_DIR * /tmp /scratch",
                "mkdir -p monday; fit monday --outdir tuesday -o wednesday results/ logs run_output",
                "srun /usr/bin/env /opt/conda/bin/python -m package",
                "conda activate /data/tools; source /data/x/bin/activate; fit /data/envs/torch .venv",
                "perl -e '$x = 2 * 3' https://example.org/a.fq"
            })
    void anOrdinaryScriptNamesNoDirectoryOfSoftwareOrOutput(String script) {
        assertThat(named(script)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', textBlock = """
        s$SLURM_ARRAY_TASK_ID.fq ~ 3-7:2%1 ~ /w/s3.fq /w/s5.fq /w/s7.fq ~ true
        s$SLURM_ARRAY_TASK_ID.fq ~ 1-9999 ~ /w/s?.fq ~ true
        s${SLURM_ARRAY_TASK_ID}_*.fq ~ 4 ~ /w/s4_*.fq ~ true
        s${SLURM_ARRAY_TASK_ID}_*.fq ~ 1-9999 ~ /w/s?_*.fq ~ false
        $(sed -n ${SLURM_ARRAY_TASK_ID}p list.txt) ~ 4 ~ /w/list.txt ~ false
        """)
    void anArrayIsSizedByTheFilesOfItsOwnTasks(String input, String array, String paths, boolean complete) {
        InputPaths found = new InputPaths("load " + input, List.of(), "", array, "/w", "/w", "");
        assertThat(found.paths()).containsExactly(paths.split(" ", -1));
        assertThat(found.isComplete()).isEqualTo(complete);
    }

    @Test
    void aGivenArgumentReplacesItsDefault() {
        assertThat(named("load ${1:-small.fq}", "big.fq")).containsExactly("big.fq");
    }

    @Test
    void exportedValuesNameInputs() {
        String export = "ALL,SAMPLE=s2,TABLE=counts.tsv,OUT=fit.csv,WORK=/scratch/ada";
        assertThat(new InputPaths("load in/$SAMPLE.fq", List.of(), export, "", "/w", "/w", "").paths())
                .containsExactly("/w/in/s2.fq", "/w/counts.tsv");
    }

    @Test
    void aDataFileNamedByAnInheritedVariableCannotBeSized() {
        assertThat(of("load ref.fa in/$SAMPLE.fq", List.of()).isComplete()).isFalse();
        assertThat(of("load in/$(cat list).fq ref.fa", List.of()).paths()).contains("/home/ada/w/ref.fa");
        assertThat(of("load in/$(cat list).fq", List.of()).isComplete()).isFalse();
        assertThat(of(
                                "load $SCRATCH/a.fq > t$SLURM_JOB_ID.sam; sort t$SLURM_JOB_ID.sam; python $SLURM_JOB_NAME.py",
                                List.of())
                        .isComplete())
                .isTrue();
    }

    @Test
    void deeplyNestedDefaultsAreUnknown() {
        assertThat(named("load " + "${1:-".repeat(20_000) + "a.fq" + "}".repeat(20_000)))
                .isEmpty();
    }

    @Test
    void tooManyInputsAreKnownToBeSo() {
        List<String> files = IntStream.range(0, 513).mapToObj(i -> i + ".fq").toList();
        assertThat(of("", files.subList(0, 512)).isComplete()).isTrue();
        assertThat(of("", files).isComplete()).isFalse();
        assertThat(of("", files).paths()).hasSize(512);
    }
}
