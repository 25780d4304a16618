package sadvise.bridge;

import java.net.ProtocolException;
import java.time.Duration;

/** Loads what the host loads around a call, with no C and no socket, so that the class-data archive holds it. */
public final class BridgeClassLoading {
    private BridgeClassLoading() {}

    /** Answers a call by way of its frames. */
    public static HostReply answer(Responder responder, long uid, HostRequest call) throws ProtocolException {
        HostEntry.callbackAddress();
        HostEntry.provider();
        return WireCodec.decodeReply(
                new FrameHandler(responder, System.err).answer(uid, WireCodec.encode(call), Duration.ZERO));
    }
}
