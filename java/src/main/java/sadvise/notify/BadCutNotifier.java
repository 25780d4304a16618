package sadvise.notify;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import sadvise.estimate.evidence.BadCut;
import sadvise.job.Digest;
import sadvise.system.Deadline;

/** Tells a user, once, of each job that died of a cut that sadvise advised or applied, or may have. */
public final class BadCutNotifier {
    /** Older than this, the inbox would have dropped the message anyway. */
    public static final Duration RECENT = Duration.ofDays(30);

    private static final Duration STORE_WAIT = Duration.ofSeconds(5);

    private BadCutNotifier() {}

    /** Posts the recent kills, and the suspects: cuts after which a job failed in some other way. */
    public static void post(List<BadCut> kills, List<BadCut> suspects, NoticeLog notices, Instant now) {
        kills.forEach(cut -> post("wrong cut ", cut, cut.message(), notices, now));
        suspects.forEach(cut -> post("suspect cut ", cut, cut.suspicion(), notices, now));
    }

    private static void post(String kind, BadCut cut, String message, NoticeLog notices, Instant now) {
        String subject = Digest.of(kind + cut.jobId() + cut.ticket());
        if (cut.ended().isAfter(now.minus(RECENT)) && notices.isNew(subject, Deadline.after(STORE_WAIT))) {
            notices.postOnce(
                    subject,
                    new MessagePart.Urgent(message, cut.howToUndo(), cut.ended().getEpochSecond()));
        }
    }
}
