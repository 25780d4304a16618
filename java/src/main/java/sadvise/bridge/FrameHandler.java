package sadvise.bridge;

import java.io.PrintStream;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.Arrays;

/** Gives a frame for every frame, whatever the caller sent and whatever the responder throws. */
record FrameHandler(Responder responder, PrintStream log) {
    private static final int MAX_CAUSES = 5;

    byte[] answer(long uid, byte[] bytes, Duration waited) {
        try {
            Frame frame = Frame.decode(bytes);
            HostRequest call = WireCodec.decodeCall(frame, waited);
            return WireCodec.encode(
                    call instanceof HostRequest.Submit submit
                            ? new PrefetchedScript(WireCodec.likelyScript(frame)).answer(responder, uid, submit)
                            : responder.answer(uid, call));
        } catch (ProtocolException e) {
            return WireCodec.rejection(String.valueOf(e.getMessage()));
        } catch (RuntimeException | LinkageError | StackOverflowError | AssertionError e) {
            log.print("sadvised: the advisor failed on a call from uid " + uid + "\n" + traceOf(e));
            return WireCodec.rejection("the advisor failed; see the host's log");
        }
    }

    /** Leaves the messages out, as they can quote a script or an argument that holds a secret. */
    private static String traceOf(Throwable thrown) {
        StringBuilder trace = new StringBuilder();
        Throwable cause = thrown;
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++, cause = cause.getCause()) {
            trace.append(depth == 0 ? "" : "Caused by: ")
                    .append(cause.getClass().getName())
                    .append('\n');
            Arrays.stream(cause.getStackTrace())
                    .limit(30)
                    .forEach(frame -> trace.append("\tat ").append(frame).append('\n'));
        }
        return trace.toString();
    }
}
