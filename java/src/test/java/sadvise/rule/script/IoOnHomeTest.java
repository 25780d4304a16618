package sadvise.rule.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IoOnHomeTest {
    private final Scripts scripts =
            new Scripts(new IoOnHome()).with(ScriptSettings.of(Map.of(), List.of(), List.of("/home"), "/scratch"));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "bwa mem r.fa > a.sam",
                "samtools sort -o $HOME/$S.bam",
                "cd /scratch/a¶STAR --outFileNamePrefix ~/x",
                "cd out¶fit --output=a.h5"
            })
    void namesTheScratch(String body) {
        assertThat(scripts.finding(body).message()).contains("/home", "/scratch");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fit > fit.log",
                "cd $TMPDIR¶bwa mem > a.sam",
                "bwa mem > /homework/a.sam",
                "bwa mem > $OUT/a.sam",
                "#SBATCH -D /scratch/a¶bwa mem > a.sam",
                "cp /scratch/a.bam ~/"
            })
    void staysSilent(String body) {
        assertThat(scripts.findings(body)).isEmpty();
    }

    @Test
    void needsAScratchToName() {
        assertThat(scripts.with(ScriptSettings.of(Map.of(), List.of(), List.of("/home"), ""))
                        .findings("bwa mem > a.sam"))
                .isEmpty();
    }
}
