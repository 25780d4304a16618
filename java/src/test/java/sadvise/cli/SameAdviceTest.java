package sadvise.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.job.Caution;
import sadvise.job.Memory;
import sadvise.lab.InProcess;
import sadvise.lab.Result;

/** Every command gives the engine's advice under the user's settings, and no number of its own. */
class SameAdviceTest {
    @TempDir
    Path home;

    private SavedPast past;
    private Map<String, String> environment = Map.of();

    @BeforeEach
    void oneJobThatUses3Of60Gib() {
        past = new SavedPast(home);
        past.write("align.sh", "#!/bin/sh\n#SBATCH -J align -p compute -c 1 --mem=60G --time=10:00:00\nalign\n");
    }

    private void ran(int times) {
        past.ran(times, "ana", "align", "compute", "COMPLETED", 1, 1, 60, 3);
    }

    private void config(String text) {
        past.write(".config/sadvise/config.toml", text);
    }

    private JsonNode json(String... words) {
        Stream<String> common = Stream.of(
                "--format",
                "json",
                "--cluster",
                "config/cluster.toml",
                "--history",
                past.write("history.txt", past.text()).toString());
        Result result = InProcess.offline(home)
                .with(environment)
                .run(Stream.concat(Stream.of(words), common).toArray(String[]::new));
        assertThat(result.status()).as(result.err()).isLessThan(2);
        return InProcess.json(new Result(0, result.out(), ""));
    }

    private JsonNode checked() {
        ObjectNode options = JsonNodeFactory.instance.objectNode();
        json("check", home + "/align.sh")
                .findValues("suggest")
                .forEach(suggest -> options.setAll((ObjectNode) suggest));
        return options;
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 12})
    void jobAndHistoryAgreeWithCheckAndMoreCautionNeverCutsDeeper(int runs) {
        ran(runs);
        List<Memory> advised = new ArrayList<>();
        for (Caution caution : Caution.values()) {
            environment = Map.of("SADVISE_CAUTION", caution.name().toLowerCase(Locale.ROOT));
            JsonNode next = json("job", "7001").get("next_run");
            assertThat(next).isEqualTo(checked()).isEqualTo(json("history").get("suggest"));
            advised.add(Memory.parseOption(next.path("mem").asText("60G")).orElseThrow());
        }
        assertThat(advised).isSorted();
        assertThat(advised.get(0)).isLessThan(advised.get(3));
    }

    @Test
    void jobDoesNotCutWhatAMutedRuleWouldHave() {
        ran(1);
        assertThat(json("job", "7001").get("next_run").has("mem")).isTrue();
        environment = Map.of("SADVISE_MUTE", "mem-over");
        JsonNode review = json("job", "7001");
        assertThat(review.get("next_run").has("mem")).isFalse();
        assertThat(review.at("/next_run_basis/memory").asText())
                .isEqualTo("your settings turn this advice off, by muting mem-over");
    }

    @Test
    void checkIsOneLevelMoreCautiousInModeApply() {
        ran(3);
        JsonNode normal = checked();
        config("caution = \"high\"");
        JsonNode high = checked();
        config("mode = \"apply\"");
        assertThat(checked()).isEqualTo(high).isNotEqualTo(normal);
    }

    @Test
    void replayFollowsJobTables() {
        ran(12);
        JsonNode highest = json("replay", "--caution", "highest");
        assertThat(json("replay").get("memory")).isNotEqualTo(highest.get("memory"));
        config("[[job]]\nname = \"al*\"\ncaution = \"highest\"");
        assertThat(json("replay")).isEqualTo(highest);
        config("[[job]]\nname = \"al*\"\nmute = [\"mem-over\"]");
        assertThat(json("replay").get("findings").fieldNames()).toIterable().containsExactly("time-over");
    }

    @Test
    void replayUsesExactlyTheCautionOfItsOption() {
        ran(12);
        JsonNode low = json("replay", "--caution", "low");
        config("mode = \"apply\"\n[[job]]\nname = \"al*\"\ncaution = \"high\"");
        assertThat(json("replay", "--caution", "low")).isEqualTo(low);
        assertThat(json("replay").get("caution").asText()).isEqualTo("highest");
    }
}
