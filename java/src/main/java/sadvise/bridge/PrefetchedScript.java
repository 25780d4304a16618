package sadvise.bridge;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * The file that the shim read ahead of being asked. It meets the usual first {@link HostReply.Need} without a round trip
 * and a second reader process. A wrong guess costs only that saving, as the responder never sees it.
 */
record PrefetchedScript(HostRequest.FileText file) {
    HostReply answer(Responder responder, long uid, HostRequest.Submit call) {
        long start = System.nanoTime();
        HostReply first = responder.answer(uid, call);
        if (!(first instanceof HostReply.Need need) || !meets(need, call)) {
            return first;
        }
        String path = need.read().get(0);
        Duration left = call.timeout().minusNanos(System.nanoTime() - start);
        HostReply second = responder.answer(
                uid,
                call.inRound(
                        List.of(new HostRequest.FileText(path, file.text(), "")),
                        call.sized(),
                        left.isNegative() ? Duration.ZERO : left));
        // The shim never heard of the first need, and its next call must hold the files of both, in order.
        return second instanceof HostReply.Need more
                ? new HostReply.Need(
                        Stream.concat(Stream.of(path), more.read().stream()).toList(), more.size())
                : second;
    }

    private boolean meets(HostReply.Need need, HostRequest.Submit call) {
        if (file.text() == null
                || !call.read().isEmpty()
                || need.read().size() != 1
                || !need.size().isEmpty()) {
            return false;
        }
        return absolute(need.read().get(0), call.workDir()).equals(absolute(file.path(), call.workDir()));
    }

    private static String absolute(String path, String workDir) {
        return (path.startsWith("/") ? path : workDir + "/" + path).replace("/./", "/");
    }
}
