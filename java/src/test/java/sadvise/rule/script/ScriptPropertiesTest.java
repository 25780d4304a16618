package sadvise.rule.script;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import sadvise.lab.Shell;
import sadvise.script.shell.ShellScript;
import sadvise.script.shell.ShellWord;

class ScriptPropertiesTest {
    @Provide
    Arbitrary<String> fragments() {
        return Arbitraries.of(
                        "\n",
                        "\n",
                        "\n",
                        " ",
                        "\r\n",
                        "\\\n",
                        "'",
                        "\"",
                        "`",
                        "$(",
                        "${",
                        "$((",
                        "(",
                        ")",
                        "}",
                        "{ ",
                        ";",
                        ";;",
                        "|",
                        "&",
                        "<<E",
                        "\nE\n",
                        ">",
                        "#",
                        "=",
                        "\ufeff",
                        "if ",
                        "fi",
                        "case x in ",
                        "esac",
                        "[[ ",
                        "N=16",
                        "$N",
                        "8",
                        "\n#SBATCH ",
                        "\n#SBATCH ",
                        "\n #SBATCH ",
                        "\n#SBTACH ",
                        "\n#PBS -l nodes=2",
                        "\n#BSUB -W 2:00",
                        "hetjob",
                        "--mem=8",
                        "--mem=1.5G",
                        "–c 2",
                        "-c 4",
                        "-N 2",
                        "-n 8",
                        "-t 48:00",
                        "bwa -t ",
                        "java -Xmx16g",
                        "srun ",
                        "mpirun -np ",
                        "$PBS_O_WORKDIR",
                        "cd ",
                        "a.bam")
                .list()
                .ofMaxSize(40)
                .map(parts -> "#!/bin/bash\n" + String.join("", parts));
    }

    @Property(seed = "5", tries = 1500)
    void anyScriptIsJudgedAndASecondFixChangesNothing(@ForAll("fragments") String text) {
        ScriptFuzzer.check(text);
    }

    @Provide
    Arbitrary<List<String>> words() {
        return Arbitraries.strings()
                .withChars("ab '\"\\$#;|&<>(){}`\n*é")
                .ofMaxLength(8)
                .list()
                .ofMaxSize(6);
    }

    @Property(seed = "5", tries = 500)
    void quotedWordsAreReadBackAsTheyAre(@ForAll("words") List<String> words) {
        ShellScript script =
                ShellScript.read("fit " + words.stream().map(Shell::quote).collect(Collectors.joining(" ")));
        assertThat(script.commands())
                .singleElement()
                .satisfies(
                        command -> assertThat(command.words().stream().skip(1).map(ShellWord::text))
                                .containsExactlyElementsOf(words));
    }

    @Test
    void theFuzzersSeedsPass() throws IOException {
        try (Stream<Path> seeds = Files.list(Path.of("java/src/test/resources/fuzz/ScriptFuzzer"))) {
            assertThat(seeds.toList())
                    .isNotEmpty()
                    .allSatisfy(seed -> ScriptFuzzer.fuzzerTestOneInput(Files.readAllBytes(seed)));
        }
    }
}
