package sadvise.script.submit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import sadvise.cluster.Cluster;
import sadvise.cluster.EffectiveRequest;
import sadvise.job.CommandSignature;
import sadvise.job.Request;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.text.PosixPaths;

/** A Jazzer target: any words, cut at NUL, are read as a command line, as variables and as resolved options. */
public final class OptionFuzzer {
    private static final List<String> VARIABLES =
            List.of("SBATCH_TIMELIMIT", "SBATCH_MEM_PER_CPU", "SBATCH_ARRAY_INX", "SBATCH_GRES");

    private OptionFuzzer() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        check(List.of(new String(bytes, UTF_8).split("\0", -1)));
    }

    static void check(List<String> words) {
        for (String program : List.of("sbatch", "salloc", "srun")) {
            SubmitCommandLine command = SubmitCommandLine.parse(program, words);
            assertThat(words.subList(words.size() - command.arguments().size(), words.size()))
                    .isEqualTo(command.arguments());
            assertSane(ResolvedOptions.toRequest(command.options()));
            List<String> argv =
                    Stream.concat(Stream.of(program), words.stream()).toList();
            CommandSignature typed = CommandSignatures.of(argv, "/w");
            assertThat(typed)
                    .isEqualTo(CommandSignatures.ofSubmitLine(
                            String.join(" ", argv),
                            PosixPaths.resolve("/w", command.value("chdir").orElse("."))));
            assertThat(typed.shape()).matches("[0-9a-f]{16}");
        }
        Map<String, String> environment = words.isEmpty()
                ? Map.of()
                : Map.of(VARIABLES.get(words.size() % VARIABLES.size()), words.get(words.size() - 1));
        SbatchReading reading =
                SbatchReading.read("#!/bin/sh\n#SBATCH " + String.join(" ", words), "job.sh", words, environment);
        assertThat(reading.components()).isNotEmpty().allSatisfy(component -> assertSane(component.request()));
    }

    private static void assertSane(Request request) {
        EffectiveRequest effective = EffectiveRequest.of(request, Cluster.UNKNOWN);
        assertThat(List.of(effective.nodes(), effective.tasks(), effective.cpus()))
                .allMatch(count -> count > 0);
        assertThat(request.memory() == null || request.memory().amount().bytes() >= 0)
                .isTrue();
        assertThat(request.array() == null || request.array().tasks() > 0).isTrue();
    }
}
