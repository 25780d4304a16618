package sadvise.script.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScriptBodyTest {
    private static final String SCRIPT = "#!/bin/bash\n#SBATCH --mem=4G\nfit 'a # b' ${#x}\n";

    @Test
    void digestIgnoresDirectivesCommentsAndBlankLines() {
        assertThat(ScriptBody.digest("#!/bin/bash\n#SBATCH --mem=9G\n\n# new\n  fit 'a # b' ${#x} # why\n"))
                .isEqualTo(ScriptBody.digest(SCRIPT));
        assertThat(ScriptBody.digest(SCRIPT.replace("# b", "# c"))).isNotEqualTo(ScriptBody.digest(SCRIPT));
    }

    @Test
    void inputsAreWhatIsReadAndNotWritten() {
        String script = """
                #!/bin/bash
                REF=/ref/hg38.fa
                module load bwa/0.7.17
                bwa mem $REF "$1" ${SAMPLE}.fq > aligned.sam
                samtools sort -o "$2" aligned.sam
                cd data
                python fit.py --table=counts.tsv --rate 0.1 --output fit.csv < list.txt
                cd $TMPDIR
                sort late.txt
                """;
        assertThat(InputPaths.named(script, List.of("s1.fq", "s1.bam")))
                .containsExactly("s1.fq", "/ref/hg38.fa", "data/list.txt", "data/counts.tsv");
    }

    @Test
    void inputsAreBounded() {
        assertThat(InputPaths.named(
                        null, IntStream.range(0, 99).mapToObj(i -> i + ".fq").toList()))
                .hasSize(32);
    }
}
