package sadvise.rule.script.directive;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.cluster.Cluster;
import sadvise.rule.Finding;
import sadvise.rule.Severity;
import sadvise.rule.script.ScriptRuleInputs;
import sadvise.rule.script.ScriptSettings;
import sadvise.rule.script.Scripts;

class DirectiveInvalidTest {
    private final Scripts scripts = new Scripts(new DirectiveInvalid());

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '^', textBlock = """
            --mem=1.5G  # 1.5G ~ --mem=1536M  # 1.5G
            --mem 4 GiB ~ --mem 4G
            –mem=4G ~ --mem=4G
            —time=5 –c 2 ~ --time=5 -c 2
            -mem=4G ~ --mem=4G
            -output=a.log ~ --output=a.log
            --ntasks = 4 ~ --ntasks=4
            -n=4 ~ -n 4
            -p=gpu ~ -p gpu
            --time=2h ~ --time=2:00:00
            -t 1:12:00:00 ~ -t 1-12:00:00
            --cpus_per_task=4 ~ --cpus-per-task=4
            --workdir /a ~ --chdir /a
            --array=1, 2, 3 ~ --array=1,2,3
            -n 4 number of tasks ~ -n 4 # number of tasks
            -J “my job” ~ -J "my job"
            -o $USER-${SLURM_JOB_ID}.log ~ -o %u-%j.log
            """)
    void fixesTheLine(String before, String after) {
        scripts.assertRepairs("#SBATCH " + before + "¶fit", "#SBATCH " + after + "¶fit");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--mem=$M",
                "-J my job",
                "--cpu-bind=none",
                "--mem=1G --mem-per-cpu=1G",
                "-o ~/a.log",
                "-A¶#SBATCH --time=5"
            })
    void doesNotGuess(String directive) {
        scripts.assertLeavesToUser("#SBATCH " + directive + "¶fit");
    }

    @Test
    void tellsARefusalFromAMisreading() {
        assertThat(scripts.finding("#SBATCH --mem=1.5G").severity()).isEqualTo(Severity.ERROR);
        assertThat(scripts.finding("#SBATCH --mem=1.5G").message()).endsWith("write --mem=1536M");
        assertThat(scripts.finding("#SBATCH -J $NAME").severity()).isEqualTo(Severity.WARNING);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#!/bin/bash\r\nfit\r\n",
                "\ufeff#!/bin/bash\nfit\n",
                "fit\n",
                "#/bin/bash\nfit\n",
                "# !/bin/bash\nfit\n"
            })
    void fixesTheFile(String text) {
        assertThat(scripts.edited(text)).isEqualTo("#!/bin/bash\nfit\n");
    }

    @Test
    void fixesBareCarriageReturns() {
        assertThat(scripts.edited("#!/bin/sh\r#SBATCH -c2\rfit\r")).isEqualTo("#!/bin/sh\n#SBATCH -c2\nfit\n");
    }

    @Test
    void movesAShebangToTheTop() {
        assertThat(scripts.edited("\n#!/bin/zsh\nfit\n")).isEqualTo("#!/bin/zsh\n\nfit\n");
    }

    @Test
    void inTheHookSbatchHasHadTheLastWord() {
        ScriptRuleInputs checked = Scripts.context(
                Scripts.script("#SBATCH --gpus_per_node=1"), List.of(), Cluster.UNKNOWN, ScriptSettings.DEFAULT);
        assertThat(new DirectiveInvalid().check(checked)).hasSize(1);
        assertThat(new DirectiveInvalid()
                        .check(new ScriptRuleInputs(
                                checked.jobOnCluster(), checked.reading(), ScriptSettings.DEFAULT, true)))
                .isEmpty();
    }

    @Test
    void saysWhatToDoAboutAWordThatItCannotPlace() {
        assertThat(scripts.finding("#SBATCH -J my job").message()).contains("quote a value");
    }

    @ParameterizedTest
    @CsvSource({
        "--exclusive -s, 24.11 and later refuse",
        "-s --exclusive=user, 24.11 and later refuse",
        "--gpus-per-task=1 --ntasks-per-node=6, 24.11 and later refuse",
        "-G1.5, 22.05 refuses",
        "-G1.5 --gpus-per-node=a100:2, 22.05 refuses",
        "--gres gpu:1.5, 22.05 refuses",
        "--gres gpu=2, 22.05 refuses"
    })
    void onlyWarnsOfWhatSomeReleasesAccept(String options, String refuser) {
        Finding finding = scripts.finding("#SBATCH " + options);
        assertThat(finding.severity()).isEqualTo(Severity.WARNING);
        assertThat(finding.message()).startsWith("Slurm " + refuser);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-G a100:1.5", "--gres gpu=1.5", "--gres gpu=a100:2"})
    void whatEveryReleaseRefusesIsAnError(String options) {
        assertThat(scripts.finding("#SBATCH " + options).severity()).isEqualTo(Severity.ERROR);
    }
}
