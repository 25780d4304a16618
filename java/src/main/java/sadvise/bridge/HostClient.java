package sadvise.bridge;

import java.io.EOFException;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Predicate;
import jdk.net.ExtendedSocketOptions;

/** Calls a running host from Java, as the command line does with a site's service. It never starts one. */
public final class HostClient {
    private final SocketChannel channel;
    private final Selector selector;
    private final Duration limit;
    private final long startNanos = System.nanoTime();

    private HostClient(SocketChannel channel, Selector selector, Duration limit) {
        this.channel = channel;
        this.selector = selector;
        this.limit = limit;
    }

    /** Makes one call to whoever listens at the socket. */
    public static HostReply call(Path socket, HostRequest call, Duration limit) throws IOException {
        return call(socket, call, limit, user -> true);
    }

    /**
     * Makes one call, and sends nothing unless the host's user is trusted.
     *
     * @param trusted is given the name of the user who runs the host, as the kernel reports it; or the uid in digits, if it has no name
     * @throws IOException if the host is down, late, untrusted or of another version, or turns the call away
     */
    public static HostReply call(Path socket, HostRequest call, Duration limit, Predicate<String> trusted)
            throws IOException {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
                Selector selector = Selector.open()) {
            HostClient client = new HostClient(channel, selector, limit);
            client.connect(socket);
            String user =
                    channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
            if (!trusted.test(user)) {
                throw new IOException(
                        "the host at " + socket + " is run by " + user + ", who is not the service_account");
            }
            return client.exchange(call);
        }
    }

    private void connect(Path socket) throws IOException {
        channel.configureBlocking(false);
        boolean connected = channel.connect(UnixDomainSocketAddress.of(socket));
        while (!connected) {
            await(SelectionKey.OP_CONNECT);
            connected = channel.finishConnect();
        }
    }

    private HostReply exchange(HostRequest call) throws IOException {
        try {
            send(ByteBuffer.wrap(WireCodec.encode(call)));
        } catch (SocketTimeoutException e) {
            throw e;
        } catch (IOException hungUp) {
            // A host that hangs up early has said why, and reading that throws the better message.
            receive();
            throw hungUp;
        }
        return receive();
    }

    private void send(ByteBuffer frame) throws IOException {
        while (frame.hasRemaining()) {
            if (channel.write(frame) == 0) {
                await(SelectionKey.OP_WRITE);
            }
        }
    }

    private HostReply receive() throws IOException {
        byte[] header = new byte[Frame.HEADER_BYTES];
        fill(ByteBuffer.wrap(header));
        byte[] frame = Arrays.copyOf(header, Frame.length(header));
        fill(ByteBuffer.wrap(frame, header.length, frame.length - header.length));
        return WireCodec.decodeReply(frame);
    }

    private void fill(ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            int count = channel.read(buffer);
            if (count < 0) {
                throw new EOFException("the host closed the connection");
            }
            if (count == 0) {
                await(SelectionKey.OP_READ);
            }
        }
    }

    private void await(int operation) throws IOException {
        long leftMillis = limit.minusNanos(System.nanoTime() - startNanos).toMillis();
        if (leftMillis <= 0) {
            throw new SocketTimeoutException("the host did not answer within " + limit.toMillis() + " ms");
        }
        channel.register(selector, operation);
        selector.select(leftMillis);
        selector.selectedKeys().clear();
    }
}
