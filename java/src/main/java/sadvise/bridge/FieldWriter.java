package sadvise.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** Builds the fields of a frame or a group. */
final class FieldWriter {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    FieldWriter text(Tag tag, String text) {
        return put(tag, text.getBytes(UTF_8));
    }

    FieldWriter texts(Tag tag, List<String> texts) {
        for (String text : texts) {
            text(tag, text);
        }
        return this;
    }

    FieldWriter number(Tag tag, long number) {
        return put(tag, ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    }

    FieldWriter flag(Tag tag, boolean flag) {
        return number(tag, flag ? 1 : 0);
    }

    FieldWriter group(Tag tag, FieldWriter group) {
        return put(tag, group.toBytes());
    }

    byte[] toBytes() {
        return out.toByteArray();
    }

    private FieldWriter put(Tag tag, byte[] value) {
        out.write(tag.number);
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value.length).array());
        out.writeBytes(value);
        return this;
    }
}
