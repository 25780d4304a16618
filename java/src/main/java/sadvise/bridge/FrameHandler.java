package sadvise.bridge;

import java.io.PrintStream;
import java.net.ProtocolException;
import java.time.Duration;
import sadvise.engine.FailureSummary;

/** Gives a frame for every frame, whatever the caller sent and whatever the responder throws. */
record FrameHandler(Responder responder, PrintStream log) {

    byte[] answer(long uid, byte[] bytes, Duration waited) {
        try {
            return WireCodec.encode(responder.answer(uid, WireCodec.decodeCall(Frame.decode(bytes), waited)));
        } catch (ProtocolException e) {
            return WireCodec.rejection(String.valueOf(e.getMessage()));
        } catch (RuntimeException | LinkageError | StackOverflowError | AssertionError e) {
            log.println("sadvised: the advisor failed on a call from uid " + uid + ": " + FailureSummary.describe(e));
            return WireCodec.rejection("the advisor failed; see the host's log");
        }
    }
}
