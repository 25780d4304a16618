package sadvise.bridge;

import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** One message: a header of two magic bytes, a version, a kind and a length, and then its fields. */
record Frame(int kind, FieldReader fields) {
    static final int VERSION = 1;
    static final int HEADER_BYTES = 8;
    /** The largest frame that Java reads. Only the answer to a query comes near it. */
    static final int MAX_BYTES = 64 << 20;

    static final int SUBMIT = 1;
    static final int OUTCOME = 2;
    static final int QUERY = 3;
    static final int NEED = 64;
    static final int VERDICT = 65;
    static final int ANSWER = 66;
    static final int REJECTION = 127;

    private static final short MAGIC = 'S' << 8 | 'V';

    static byte[] encode(int kind, FieldWriter fields) {
        byte[] body = fields.toBytes();
        return ByteBuffer.allocate(HEADER_BYTES + body.length)
                .putShort(MAGIC)
                .put((byte) VERSION)
                .put((byte) kind)
                .putInt(body.length)
                .put(body)
                .array();
    }

    static Frame decode(byte[] frame) throws ProtocolException {
        if (frame.length < HEADER_BYTES || length(frame) != frame.length) {
            throw new ProtocolException("the frame is not as long as its header says");
        }
        return new Frame(
                Byte.toUnsignedInt(frame[3]),
                new FieldReader(ByteBuffer.wrap(frame).position(HEADER_BYTES).slice()));
    }

    /** Checks a header, and gives the length of its whole frame. */
    static int length(byte[] header) throws ProtocolException {
        ByteBuffer buffer = ByteBuffer.wrap(header);
        if (buffer.getShort(0) != MAGIC) {
            throw new ProtocolException("the other end sent something that is not a frame");
        }
        int version = Byte.toUnsignedInt(buffer.get(2));
        if (version != VERSION) {
            throw new ProtocolException("the other end speaks version " + version + " of the protocol, not " + VERSION);
        }
        long length = HEADER_BYTES + Integer.toUnsignedLong(buffer.getInt(4));
        if (length > MAX_BYTES) {
            throw new ProtocolException("the frame is larger than " + (MAX_BYTES >> 20) + " MiB");
        }
        return (int) length;
    }
}
