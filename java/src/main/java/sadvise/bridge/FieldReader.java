package sadvise.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a frame or a group. An absent one reads as empty or zero, and unknown ones are never looked at. */
final class FieldReader {
    private static final int HEADER_BYTES = 5;
    /** Bounds the objects that a frame of tiny fields can make. A command line of 2 MiB has about this many paths. */
    private static final int MAX_FIELDS = 100_000;

    private record Field(byte tag, int start, int end) {}

    private final byte[] bytes;
    private final List<Field> fields;

    private FieldReader(byte[] bytes, List<Field> fields) {
        this.bytes = bytes;
        this.fields = fields;
    }

    static FieldReader of(byte[] bytes, int start, int end) throws ProtocolException {
        List<Field> fields = new ArrayList<>();
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        for (int at = start; at < end; ) {
            int length = end - at < HEADER_BYTES ? -1 : buffer.getInt(at + 1);
            if (length < 0 || length > end - at - HEADER_BYTES) {
                throw new ProtocolException("a field is cut short");
            }
            if (fields.size() == MAX_FIELDS) {
                throw new ProtocolException("the frame has more than " + MAX_FIELDS + " fields");
            }
            fields.add(new Field(bytes[at], at + HEADER_BYTES, at + HEADER_BYTES + length));
            at += HEADER_BYTES + length;
        }
        return new FieldReader(bytes, fields);
    }

    boolean has(FieldTag tag) {
        return last(tag) != null;
    }

    /** Bytes that are not UTF-8 become U+FFFD. */
    String text(FieldTag tag) {
        Field field = last(tag);
        return field == null ? "" : text(field);
    }

    long number(FieldTag tag) throws ProtocolException {
        Field field = last(tag);
        if (field == null) {
            return 0;
        }
        if (field.end - field.start != Long.BYTES) {
            throw new ProtocolException("the field " + tag + " is not a number");
        }
        return ByteBuffer.wrap(bytes).getLong(field.start);
    }

    /** A number from 0 to {@code max}. */
    int number(FieldTag tag, int max) throws ProtocolException {
        long number = number(tag);
        if (number < 0 || number > max) {
            throw new ProtocolException("the field " + tag + " is out of range");
        }
        return (int) number;
    }

    boolean flag(FieldTag tag) throws ProtocolException {
        return number(tag) != 0;
    }

    FieldReader group(FieldTag tag) throws ProtocolException {
        Field field = last(tag);
        return field == null ? of(bytes, 0, 0) : of(bytes, field.start, field.end);
    }

    List<String> texts(FieldTag tag) {
        List<String> texts = new ArrayList<>();
        for (Field field : fields) {
            if (field.tag == tag.number) {
                texts.add(text(field));
            }
        }
        return List.copyOf(texts);
    }

    List<FieldReader> groups(FieldTag tag) throws ProtocolException {
        List<FieldReader> groups = new ArrayList<>();
        for (Field field : fields) {
            if (field.tag == tag.number) {
                groups.add(of(bytes, field.start, field.end));
            }
        }
        return groups;
    }

    private String text(Field field) {
        return new String(bytes, field.start, field.end - field.start, UTF_8);
    }

    private @Nullable Field last(FieldTag tag) {
        for (int i = fields.size() - 1; i >= 0; i--) {
            if (fields.get(i).tag == tag.number) {
                return fields.get(i);
            }
        }
        return null;
    }
}
