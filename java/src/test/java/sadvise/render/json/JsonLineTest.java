package sadvise.render.json;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JsonLineTest {
    @Test
    void aNameCannotActOnTheTerminal() {
        assertThat(JsonLine.of(json -> json.writeStringField("name", "a\u009b2J\u202e\u007f")))
                .isEqualTo("{\"name\":\"a\\u009B2J\\u202E\\u007F\"}");
    }
}
