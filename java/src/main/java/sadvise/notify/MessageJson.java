package sadvise.notify;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.UncheckedIOException;
import java.util.List;
import sadvise.job.Change;
import sadvise.job.SlurmOption;
import sadvise.rule.Finding;

/** A message as the inbox stores it. A suggestion is kept as its option, and the steps of {@code --why} are not kept. */
public final class MessageJson {
    private static final TypeReference<List<MessagePart>> MESSAGE = new TypeReference<>() {};
    private static final ObjectMapper JSON = JsonMapper.builder()
            .addMixIn(Change.class, AsOption.class)
            .addMixIn(Change.Other.class, FromOption.class)
            .addMixIn(Finding.Basis.class, WithoutSteps.class)
            .disable(MapperFeature.AUTO_DETECT_IS_GETTERS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    @JsonDeserialize(as = Change.Other.class)
    private interface AsOption {
        @JsonValue
        SlurmOption option();
    }

    private abstract static class FromOption {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        @SuppressWarnings("unused") // Jackson reads only the annotation.
        FromOption(SlurmOption option) {}
    }

    @JsonIgnoreProperties("steps")
    private interface WithoutSteps {}

    private MessageJson() {}

    public static String write(List<MessagePart> message) {
        try {
            return JSON.writerFor(MESSAGE).writeValueAsString(message);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static List<MessagePart> read(String json) {
        try {
            return JSON.readValue(json, MESSAGE);
        } catch (JsonProcessingException e) {
            return List.of(new MessagePart.Note("this entry was written by a newer sadvise, or is damaged", ""));
        }
    }
}
