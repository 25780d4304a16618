package sadvise.bridge;

/** What the bridge calls, from many threads at once. */
public interface Responder extends AutoCloseable {
    /** Answers a caller whose uid the kernel gave. */
    HostReply answer(long uid, HostRequest call);

    /** Writes out what is pending. The host calls it before it exits. */
    @Override
    void close();
}
