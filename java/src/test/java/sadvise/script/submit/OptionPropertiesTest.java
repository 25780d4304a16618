package sadvise.script.submit;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import sadvise.job.Change;
import sadvise.job.Memory;
import sadvise.job.MemoryRequest;
import sadvise.job.Request;
import sadvise.job.SlurmOption;
import sadvise.job.TimeLimit;
import sadvise.script.option.DirectiveEditor;
import sadvise.script.text.TextEdit;

class OptionPropertiesTest {
    @Provide
    Arbitrary<List<String>> arguments() {
        Arbitrary<String> word = Arbitraries.of(
                        "-",
                        "--",
                        ":",
                        "=",
                        " ",
                        "'",
                        "\\",
                        ",",
                        "%",
                        "mem",
                        "time",
                        "array",
                        "gres",
                        "gpu",
                        "wrap",
                        "nodes",
                        "chdir",
                        "made-up",
                        "n",
                        "N",
                        "c",
                        "J",
                        "0",
                        "4",
                        "999999999",
                        "G",
                        "job.sh")
                .list()
                .ofMaxSize(5)
                .map(parts -> String.join("", parts));
        return Arbitraries.oneOf(word, word.map(rest -> "--" + rest)).list().ofMaxSize(8);
    }

    @Property(seed = "2", tries = 1000)
    void anyArgumentsAreRead(@ForAll("arguments") List<String> arguments) {
        OptionFuzzer.check(arguments);
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.strings().withChars("ab '\"\\#:$-").ofMinLength(1).ofMaxLength(10);
    }

    @Property(seed = "2", tries = 300)
    void whatIsWrittenIntoADirectiveIsReadBack(
            @ForAll("names") String name,
            @ForAll @IntRange(min = 1, max = 4_000_000) int mib,
            @ForAll @IntRange(min = 1, max = 100_000) int minutes) {
        List<SlurmOption> options = List.of(
                new SlurmOption("job-name", name),
                new Change.OfMemory(MemoryRequest.perNode(Memory.ofMib(mib))).option(),
                new Change.OfTime(Duration.ofMinutes(minutes)).option());
        String text = "#!/bin/sh\nfit\n";
        SbatchReading reading = SbatchReading.read(
                TextEdit.apply(
                        text,
                        options.stream().map(new DirectiveEditor(text)::add).toList()),
                "",
                List.of(),
                Map.of());
        assertThat(reading.problems()).isEmpty();
        assertThat(reading.components().get(0).request())
                .isEqualTo(Request.builder()
                        .name(name)
                        .memory(MemoryRequest.perNode(Memory.ofMib(mib)))
                        .time(TimeLimit.ofMinutes(minutes))
                        .build());
    }
}
