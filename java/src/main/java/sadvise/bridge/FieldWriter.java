package sadvise.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** Builds the fields of a frame or a group. */
final class FieldWriter {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    FieldWriter text(FieldTag tag, String text) {
        return put(tag, text.getBytes(UTF_8));
    }

    FieldWriter texts(FieldTag tag, List<String> texts) {
        for (String text : texts) {
            text(tag, text);
        }
        return this;
    }

    FieldWriter number(FieldTag tag, long number) {
        return put(tag, ByteBuffer.allocate(Long.BYTES).putLong(number).array());
    }

    FieldWriter flag(FieldTag tag, boolean flag) {
        return number(tag, flag ? 1 : 0);
    }

    FieldWriter group(FieldTag tag, FieldWriter group) {
        return put(tag, group.toBytes());
    }

    byte[] toBytes() {
        return out.toByteArray();
    }

    private FieldWriter put(FieldTag tag, byte[] value) {
        out.write(tag.number);
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value.length).array());
        out.writeBytes(value);
        return this;
    }
}
