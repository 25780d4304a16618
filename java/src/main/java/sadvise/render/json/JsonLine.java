package sadvise.render.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import sadvise.job.SlurmOption;

/** One JSON object on one line. */
public final class JsonLine {
    private static final JsonFactory JSON = new JsonFactory();

    /** Writes an object's fields. */
    public interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    private JsonLine() {}

    public static String of(Fields fields) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = JSON.createGenerator(text)) {
            // A job's name can hold control and direction characters beyond ASCII, and JSON is read on terminals too.
            json.setHighestNonEscapedChar('~');
            json.writeStartObject();
            fields.write(json);
            json.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    /** Writes a field that is an array of texts. */
    public static void strings(JsonGenerator json, String field, List<String> values) throws IOException {
        json.writeFieldName(field);
        json.writeArray(values.toArray(String[]::new), 0, values.size());
    }

    /** Writes a field that maps sbatch's long option names to their values. */
    public static void options(JsonGenerator json, String field, List<SlurmOption> options) throws IOException {
        json.writeObjectFieldStart(field);
        for (SlurmOption option : options) {
            json.writeStringField(option.name(), option.value());
        }
        json.writeEndObject();
    }

    /** To four places. */
    public static double rounded(double value) {
        return Math.round(value * 1e4) / 1e4;
    }
}
