package sadvise.notify;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import sadvise.estimate.evidence.BadCut;
import sadvise.job.Digest;
import sadvise.system.Deadline;

/** Tells a user, once, of each job that died of a cut that sadvise advised or applied, or may have. */
public final class BadCutNotifier {
    /** Older than this, the inbox would have dropped the message anyway. */
    public static final Duration RECENT = Duration.ofDays(30);

    private static final Duration STORE_WAIT = Duration.ofSeconds(5);

    private BadCutNotifier() {}

    public static void post(List<BadCut> cuts, Function<BadCut, String> message, NoticeLog notices, Instant now) {
        for (BadCut cut : cuts) {
            String subject = Digest.of("wrong cut " + cut.jobId() + cut.ticket());
            if (cut.ended().isAfter(now.minus(RECENT)) && notices.isNew(subject, Deadline.after(STORE_WAIT))) {
                notices.postOnce(
                        subject,
                        new MessagePart.Urgent(
                                message.apply(cut), cut.howToUndo(), cut.ended().getEpochSecond()));
            }
        }
    }
}
