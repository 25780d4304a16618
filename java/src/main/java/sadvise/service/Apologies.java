package sadvise.service;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import sadvise.estimate.WrongCut;
import sadvise.job.Digest;
import sadvise.render.AdviceText;
import sadvise.render.Style;
import sadvise.store.Inbox;

/** Tells a user, once, of each job that died of a cut that sadvise advised or applied. */
final class Apologies {
    /** Older than this, the inbox would have dropped the message anyway. */
    private static final Duration RECENT = Duration.ofDays(30);

    private Apologies() {}

    static void post(List<WrongCut> cuts, Dossier dossier, Surroundings around) {
        Instant now = around.clock().instant();
        for (WrongCut cut : cuts) {
            String subject = Digest.of("wrong cut " + cut.jobId() + cut.ticket());
            if (cut.ended().isAfter(now.minus(RECENT))
                    && dossier.notice(subject, Deadline.after(Duration.ofSeconds(5)), again -> false)
                            .isEmpty()) {
                String text = new AdviceText(Style.UNWRAPPED).line(cut.message()) + "  " + cut.remedy() + "\n";
                around.store().writeSoon(new Inbox(dossier.user()).add(subject, now, text));
            }
        }
    }
}
