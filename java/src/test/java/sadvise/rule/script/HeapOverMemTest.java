package sadvise.rule.script;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HeapOverMemTest {
    private final Scripts scripts = new Scripts(new HeapOverMem());

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '^', textBlock = """
            --mem=10G¶java -Xmx10g -jar a.jar ~ --mem=10G¶java -Xmx8g -jar a.jar
            --mem=10G¶gatk --java-options '-Xms9g -Xmx32G' ~ --mem=10G¶gatk --java-options '-Xms8g -Xmx8g'
            --mem-per-cpu=5G -c 2¶GB=16¶java -Xmx${GB}g ~ --mem-per-cpu=5G -c 2¶GB=8¶java -Xmx${GB}g
            --mem=2G¶export _JAVA_OPTIONS=-Xmx4096m ~ --mem=2G¶export _JAVA_OPTIONS=-Xmx1600m
            """)
    void leavesAFifthToTheJvm(String before, String after) {
        scripts.assertRepairs("#SBATCH " + before, "#SBATCH " + after);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--mem=10G¶java -Xmx9g",
                "--mem=0¶java -Xmx99g",
                "-c 1¶java -Xmx99g",
                "--mem=1G¶java -Xmx${GB}g",
                "--mem-per-cpu=4G -n 4¶java -Xmx12g",
                "--mem=1G¶sbatch --wrap 'java -Xmx9g'"
            })
    void staysSilent(String lines) {
        assertThat(scripts.findings("#SBATCH " + lines)).isEmpty();
    }

    @Test
    void ignoresWhatFollowsTheExit() {
        assertThat(scripts.findings("#SBATCH --mem=4G¶java -Xmx2g¶exit¶java -Xmx8g"))
                .isEmpty();
    }

    @Test
    void ignoresHeapsThatAreNotThisJobs() {
        assertThat(scripts.findings("#SBATCH --mem=4G¶grep -v -- -Xmx60g a¶qsub -b y java -Xmx60g"))
                .isEmpty();
        assertThat(scripts.findings("#SBATCH --mem=4G¶snakemake --profile slurm --config java=-Xmx60g"))
                .isEmpty();
        assertThat(scripts.findings("#SBATCH --mem=4G¶if x; then java -Xmx60g; else java -Xmx2g; fi"))
                .isEmpty();
        assertThat(scripts.findings("#SBATCH --mem=4G¶if x; then java -Xmx60g; else java -Xmx8g; fi"))
                .hasSize(1);
    }
}
