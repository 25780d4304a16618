package sadvise.query;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Function;
import java.util.stream.Stream;
import sadvise.job.InputException;

/** Queries and answers as they cross the service's socket. A query's class name is its name on the wire. */
public final class QueryJson {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addDeserializer(Instant.class, parsing(Instant::parse))
                    .addSerializer(Duration.class, ToStringSerializer.instance)
                    .addDeserializer(Duration.class, parsing(Duration::parse)))
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .disable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private QueryJson() {}

    public static String of(Query<?> query) {
        return JSON.createObjectNode()
                .put("ask", query.getClass().getSimpleName())
                .set("with", JSON.valueToTree(query))
                .toString();
    }

    /** The service's side: the answer to a query, or why there is none. */
    public static String answer(String text, QueryContext context) {
        try {
            JsonNode request = JSON.readTree(text);
            Class<?> type = Stream.of(Query.class.getPermittedSubclasses())
                    .filter(each ->
                            each.getSimpleName().equals(request.path("ask").asText()))
                    .findFirst()
                    .orElseThrow(() ->
                            new InputException("the service does not know this query; it may be of another version"));
            return JSON.createObjectNode()
                    .set(
                            "answer",
                            JSON.valueToTree(((Query<?>) JSON.treeToValue(request.path("with"), type)).answer(context)))
                    .toString();
        } catch (JsonProcessingException e) {
            return error("the service cannot read this query");
        } catch (InputException e) {
            return error(String.valueOf(e.getMessage()));
        }
    }

    /** A record as one line of JSON, for storing. */
    public static String toLine(Object value) {
        return JSON.valueToTree(value).toString();
    }

    public static <T> T fromLine(String line, Class<T> type) throws JsonProcessingException {
        return JSON.readValue(line, type);
    }

    public static String error(String cause) {
        return JSON.createObjectNode().put("error", cause).toString();
    }

    /** The caller's side. */
    public static <A> A read(String text, Query<A> query) throws InputException {
        try {
            JsonNode reply = JSON.readTree(text);
            if (!reply.has("answer")) {
                throw new InputException(reply.path("error").asText("the service gave no answer"));
            }
            JavaType answerType = JSON.constructType(query.getClass()).findTypeParameters(Query.class)[0];
            return JSON.treeToValue(reply.get("answer"), answerType);
        } catch (JsonProcessingException e) {
            throw new InputException("cannot read the service's answer; it may be of another version", e);
        }
    }

    private static <T> JsonDeserializer<T> parsing(Function<String, T> parse) {
        return new JsonDeserializer<>() {
            @Override
            public T deserialize(JsonParser parser, DeserializationContext context) throws IOException {
                return parse.apply(parser.getText());
            }
        };
    }
}
