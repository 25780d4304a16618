package sadvise.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import sadvise.settings.ConfigProblem;

class TomlNestingTest {
    private static List<ConfigProblem> problems(String text) {
        List<ConfigProblem> problems = new ArrayList<>();
        TomlTableReader.parse("a.toml", text, problems).read(table -> table.text("text"));
        return problems;
    }

    @Test
    void everyKindOfDeepNestingIsRefusedWithItsLine() {
        String key = "a.".repeat(100_000) + "a";
        for (String deep : List.of(
                key + " = 1",
                "[" + key + "]",
                "[[" + key + "]]",
                "\"a\" . ".repeat(30_000) + "a = 1",
                "a = {" + key + " = 1}",
                "a = " + "[".repeat(50_000) + "]".repeat(50_000),
                "a = " + "{a=".repeat(50_000) + "1" + "}".repeat(50_000))) {
            assertThat(problems("text = 'it''\n" + deep))
                    .singleElement()
                    .asString()
                    .contains("a.toml:2", "nested too deeply: the limit is 16");
        }
    }

    @Test
    void stringsCommentsAndListsOfNumbersAreNotNesting() {
        String marks = ".[{".repeat(40);
        for (String value : List.of(
                "\"\\\"" + marks + "\"",
                "'" + marks + "\\' # " + marks,
                "\"\"\"\n\"" + marks + "\n\"\"\"\"",
                "'''\n" + marks + "'''",
                "[" + "1.5, ".repeat(40) + "]")) {
            assertThat(problems("text = " + value)).as(value).isEmpty();
        }
    }
}
