package sadvise.service;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import sadvise.estimate.WrongCut;
import sadvise.job.Digest;
import sadvise.render.AdviceText;
import sadvise.render.Style;

/** Tells a user, once, of each job that died of a cut that sadvise advised or applied. */
final class Apologies {
    /** Older than this, the inbox would have dropped the message anyway. */
    private static final Duration RECENT = Duration.ofDays(30);

    private static final Duration STORE_WAIT = Duration.ofSeconds(5);

    private Apologies() {}

    static void post(List<WrongCut> cuts, Told told, Instant now) {
        for (WrongCut cut : cuts) {
            String subject = Digest.of("wrong cut " + cut.jobId() + cut.ticket());
            if (cut.ended().isAfter(now.minus(RECENT)) && told.isNew(subject, Deadline.after(STORE_WAIT))) {
                told.post(subject, new AdviceText(Style.UNWRAPPED).line(cut.message()) + "  " + cut.remedy() + "\n");
            }
        }
    }
}
