package sadvise.notify;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import sadvise.estimate.evidence.BadCut;
import sadvise.job.Digest;
import sadvise.render.text.AdviceText;
import sadvise.system.Deadline;
import sadvise.system.terminal.TerminalStyle;

/** Tells a user, once, of each job that died of a cut that sadvise advised or applied. */
public final class BadCutNotifier {
    /** Older than this, the inbox would have dropped the message anyway. */
    private static final Duration RECENT = Duration.ofDays(30);

    private static final Duration STORE_WAIT = Duration.ofSeconds(5);

    private BadCutNotifier() {}

    public static void post(List<BadCut> cuts, NoticeLog told, Instant now) {
        for (BadCut cut : cuts) {
            String subject = Digest.of("wrong cut " + cut.jobId() + cut.ticket());
            if (cut.ended().isAfter(now.minus(RECENT)) && told.isNew(subject, Deadline.after(STORE_WAIT))) {
                told.post(
                        subject,
                        new AdviceText(TerminalStyle.UNWRAPPED).line(cut.message()) + "  " + cut.howToUndo() + "\n");
            }
        }
    }
}
