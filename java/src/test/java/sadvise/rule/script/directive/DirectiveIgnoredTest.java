package sadvise.rule.script.directive;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.rule.script.Scripts;

class DirectiveIgnoredTest {
    private final Scripts scripts = new Scripts(new DirectiveIgnored());

    @Test
    void movesLateDirectivesUp() {
        String late = "#SBATCH -c 2¶set -e¶#SBATCH --mem=4G # why¶#SBATCH -t 5¶fit";
        assertThat(scripts.finding(late).message()).contains("--mem, --time", "line 3");
        assertThat(scripts.finding(late).line()).isEqualTo(4);
        scripts.assertRepairs(late, "#SBATCH -c 2¶#SBATCH --mem=4G # why¶#SBATCH -t 5¶set -e¶fit");
    }

    @ParameterizedTest
    @ValueSource(strings = {"  #SBATCH", "\t#SBATCH", "#SBTACH", "#sbatch", "#BATCH", "SBATCH", "#$SBATCH"})
    void fixesTheStartOfTheLine(String start) {
        scripts.assertRepairs(start + " --mem=4G¶fit", "#SBATCH --mem=4G¶fit");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "N=2¶#SBATCH -N $N¶fit",
                "if a; then¶#SBATCH -c 2¶b¶else¶#SBATCH -c 4¶c¶fi",
                "#SBATCH --mem=1G¶a¶#SBATCH --mem-per-cpu=1G"
            })
    void doesNotMoveWhatWouldNotWorkAtTheTop(String lines) {
        scripts.assertLeavesToUser(lines);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#sbatch -p gpu job.sh¶fit",
                "#SBATCH -c 2¶fit¶#SBATCH -c 2",
                "fit¶exit¶#SBATCH -c 2",
                "#PBS -N a¶#BSUB -n 2",
                "fit #SBATCH -c 2"
            })
    void staysSilent(String lines) {
        assertThat(scripts.findings(lines)).isEmpty();
    }

    @Test
    void staysSilentWhenTheCommandLineWouldWin() {
        assertThat(scripts.submittedWith("-c4").findings("fit¶#SBATCH -c 2")).isEmpty();
    }
}
