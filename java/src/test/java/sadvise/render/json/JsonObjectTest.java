package sadvise.render.json;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.List;
import org.junit.jupiter.api.Test;

class JsonObjectTest {
    @Test
    void aNameCannotActOnTheTerminal() {
        assertThat(new JsonObject().put("name", "a\u009b2J\u202e\u007f").line())
                .isEqualTo("{\"name\":\"a\\u009B2J\\u202E\\u007F\"}\n");
    }

    @Test
    void keepsTheOrderOfFieldsAndWritesWhatIsUnknownAsNull() {
        assertThat(new JsonObject()
                        .putText("z", "")
                        .putRounded("y", 1 / 3.0)
                        .put("x", List.of(new JsonObject().put("n", new BigDecimal("1E+3"))))
                        .line())
                .isEqualTo("{\"z\":null,\"y\":0.3333,\"x\":[{\"n\":1000}]}\n");
    }
}
