package sadvise.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The fields of a frame or a group. An absent one reads as empty or zero, and unknown ones are never looked at. */
final class FieldReader {
    private static final int HEADER_BYTES = 5;
    /** Bounds the objects that a frame of tiny fields can make. A command line of 2 MiB has about this many paths. */
    private static final int MAX_FIELDS = 100_000;

    private static final ByteBuffer EMPTY = ByteBuffer.allocate(0);

    private final Map<Integer, List<ByteBuffer>> values = new HashMap<>();

    FieldReader(ByteBuffer bytes) throws ProtocolException {
        for (int at = 0, count = 0; at < bytes.limit(); count++) {
            int room = bytes.limit() - at - HEADER_BYTES;
            int length = room < 0 ? -1 : bytes.getInt(at + 1);
            if (length < 0 || length > room) {
                throw new ProtocolException("a field is cut short");
            }
            if (count == MAX_FIELDS) {
                throw new ProtocolException("the frame has more than " + MAX_FIELDS + " fields");
            }
            values.computeIfAbsent((int) bytes.get(at), tag -> new ArrayList<>())
                    .add(bytes.slice(at + HEADER_BYTES, length));
            at += HEADER_BYTES + length;
        }
    }

    boolean has(FieldTag tag) {
        return !all(tag).isEmpty();
    }

    /** Bytes that are not UTF-8 become U+FFFD. */
    String text(FieldTag tag) {
        return decode(last(tag));
    }

    long number(FieldTag tag) throws ProtocolException {
        if (has(tag) && last(tag).limit() != Long.BYTES) {
            throw new ProtocolException("the field " + tag + " is not a number");
        }
        return has(tag) ? last(tag).getLong(0) : 0;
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
        return new FieldReader(last(tag));
    }

    List<String> texts(FieldTag tag) {
        return all(tag).stream().map(FieldReader::decode).toList();
    }

    List<FieldReader> groups(FieldTag tag) throws ProtocolException {
        List<FieldReader> groups = new ArrayList<>();
        for (ByteBuffer value : all(tag)) {
            groups.add(new FieldReader(value));
        }
        return groups;
    }

    private static String decode(ByteBuffer value) {
        return UTF_8.decode(value.duplicate()).toString();
    }

    private List<ByteBuffer> all(FieldTag tag) {
        return values.getOrDefault((int) tag.number, List.of());
    }

    private ByteBuffer last(FieldTag tag) {
        return has(tag) ? all(tag).get(all(tag).size() - 1) : EMPTY;
    }
}
