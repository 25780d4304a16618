package sadvise.render.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import sadvise.job.Change;

/** Builds a JSON object. All JSON output goes through it; it avoids ObjectMapper, which is slow to start. */
public final class JsonObject {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();

    private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

    /** Maps sbatch's long option names to their values. */
    public static JsonObject ofOptions(List<Change> changes) {
        JsonObject options = new JsonObject();
        changes.forEach(
                change -> options.put(change.option().name(), change.option().value()));
        return options;
    }

    /** Adds a string, number, boolean, null or {@code JsonObject}, or a list or map of those. */
    public JsonObject put(String name, @Nullable Object value) {
        fields.put(name, value);
        return this;
    }

    /** Adds the converted value, or null if there is no value. */
    public <T> JsonObject put(String name, @Nullable T value, Function<T, @Nullable Object> convert) {
        return put(name, value == null ? null : convert.apply(value));
    }

    /** Adds a string, or null if it is empty. */
    public JsonObject putText(String name, String text) {
        return put(name, text.isEmpty() ? null : text);
    }

    /** Adds a number rounded to four places. */
    public JsonObject putRounded(String name, @Nullable Double number) {
        return put(name, number, value -> Math.round(value * 1e4) / 1e4);
    }

    /** The object on one line, with a newline at its end. */
    public String line() {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            // A job's name can hold control and direction characters beyond ASCII, and JSON is read on terminals too.
            json.setHighestNonEscapedChar('~');
            write(json, fields);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text + "\n";
    }

    private static void write(JsonGenerator json, @Nullable Object value) throws IOException {
        if (value instanceof JsonObject object) {
            write(json, object.fields);
        } else if (value instanceof Map<?, ?> map) {
            json.writeStartObject();
            for (Map.Entry<?, ?> field : map.entrySet()) {
                json.writeFieldName(field.getKey().toString());
                write(json, field.getValue());
            }
            json.writeEndObject();
        } else if (value instanceof List<?> list) {
            json.writeStartArray();
            for (Object item : list) {
                write(json, item);
            }
            json.writeEndArray();
        } else {
            json.writeObject(value);
        }
    }
}
