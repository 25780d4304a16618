package sadvise.bridge;

import java.net.ProtocolException;
import java.time.Duration;

/** Loads what the host loads around a call, with no C and no socket, so that the class-data archive holds it. */
public final class BridgeRehearsal {
    private BridgeRehearsal() {}

    /** Answers a call by way of its frames. */
    public static Reply answer(Responder responder, long uid, Call call) throws ProtocolException {
        Host.callbackAddress();
        Host.provider();
        return Wire.decodeReply(new Exchange(responder, System.err).answer(uid, Wire.encode(call), Duration.ZERO));
    }
}
