package sadvise.bridge;

/**
 * Opens the host's {@link Responder}. The host takes the first one that {@link java.util.ServiceLoader} finds on its
 * class path, so the bridge depends on nothing that gives advice.
 */
public interface ResponderProvider {
    /** Called once, before the first call is answered. If it throws, the host logs why and exits. */
    Responder open(HostOptions options);
}
