package sadvise.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.jna.Callback;
import com.sun.jna.CallbackReference;
import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Where {@code sadvised} enters Java: {@link #start} and {@link #stop} through JNI, and each call through JNA. */
final class HostEntry {
    /** The C host's {@code answer_function}. Public, because JNA calls it by reflection. */
    public interface Answering extends Callback {
        /** Gives a whole frame in memory that the caller frees, or null when there is no memory. */
        @Nullable
        Pointer answer(long uid, long waitedMillis, Pointer call, int length);
    }

    /** A constant, because JNA frees a callback that Java no longer refers to. */
    private static final Answering CALLBACK = HostEntry::answer;

    private static volatile @Nullable FrameHandler exchange;

    private HostEntry() {}

    /** Opens the responder, and gives the address of the callback. */
    static long start(boolean service, byte[] siteConfig) throws InterruptedException, ExecutionException {
        // Loading JNA and opening the responder are both slow, and need nothing of each other.
        FutureTask<Long> address = new FutureTask<>(HostEntry::callbackAddress);
        new Thread(address, "load-jna").start();
        exchange = new FrameHandler(
                provider().open(new HostOptions(service, Path.of(new String(siteConfig, UTF_8)))), System.err);
        return address.get();
    }

    static void stop() {
        Objects.requireNonNull(exchange).responder().close();
    }

    static long callbackAddress() {
        return Pointer.nativeValue(CallbackReference.getFunctionPointer(CALLBACK));
    }

    static ResponderProvider provider() {
        return ServiceLoader.load(ResponderProvider.class, HostEntry.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("sadvise.jar names no ResponderProvider"));
    }

    private static @Nullable Pointer answer(long uid, long waitedMillis, Pointer call, int length) {
        // A thread that came from C has none, and JDBC drivers and service loaders look there.
        Thread.currentThread().setContextClassLoader(HostEntry.class.getClassLoader());
        byte[] reply = Objects.requireNonNull(exchange)
                .answer(uid, call.getByteArray(0, length), Duration.ofMillis(waitedMillis));
        long address = Native.malloc(reply.length);
        if (address == 0) {
            return null;
        }
        Pointer memory = new Pointer(address);
        memory.write(0, reply, 0, reply.length);
        return memory;
    }
}
