package sadvise.bridge;

import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import jdk.net.ExtendedSocketOptions;

/** Calls a running host from Java, as the command line does with a site's service. It never starts one. */
public final class HostClient {
    private HostClient() {}

    /** Makes one call to whoever listens at the socket. */
    public static HostReply call(Path socket, HostRequest call, Duration limit) throws IOException {
        return call(socket, call, limit, user -> true);
    }

    /**
     * Makes one call, and sends nothing unless the host's user is trusted.
     *
     * @param trusted is given the name of the user who runs the host, as the kernel reports it; or the uid in digits, if it has no name
     * @throws IOException if the host is down, late, untrusted or of another version, or rejects the call
     */
    public static HostReply call(Path socket, HostRequest call, Duration limit, Predicate<String> trusted)
            throws IOException {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX)) {
            CompletableFuture.delayedExecutor(limit.toNanos(), TimeUnit.NANOSECONDS, Runnable::run)
                    .execute(() -> abort(channel));
            channel.connect(UnixDomainSocketAddress.of(socket));
            String user =
                    channel.getOption(ExtendedSocketOptions.SO_PEERCRED).user().getName();
            if (!trusted.test(user)) {
                throw new IOException(
                        "the host at " + socket + " is run by " + user + ", who is not the service_account");
            }
            return exchange(channel, call);
        } catch (ClosedChannelException aborted) {
            throw new SocketTimeoutException("the host did not answer within " + limit.toMillis() + " ms");
        }
    }

    private static HostReply exchange(SocketChannel channel, HostRequest call) throws IOException {
        try {
            Channels.newOutputStream(channel).write(WireCodec.encode(call));
        } catch (IOException hungUp) {
            // A host that hangs up early has said why, and reading that throws the better message.
            receive(channel);
            throw hungUp;
        }
        return receive(channel);
    }

    private static HostReply receive(SocketChannel channel) throws IOException {
        byte[] header = new byte[Frame.HEADER_BYTES];
        fill(channel, ByteBuffer.wrap(header));
        byte[] frame = Arrays.copyOf(header, Frame.length(header));
        fill(channel, ByteBuffer.wrap(frame, header.length, frame.length - header.length));
        return WireCodec.decodeReply(frame);
    }

    private static void fill(SocketChannel channel, ByteBuffer buffer) throws IOException {
        while (buffer.hasRemaining()) {
            if (channel.read(buffer) < 0) {
                throw new EOFException("the host closed the connection");
            }
        }
    }

    /** Closing a channel ends the connect, read or write that is blocked on it. */
    private static void abort(SocketChannel channel) {
        try {
            channel.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
