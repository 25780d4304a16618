package sadvise.query;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import sadvise.engine.Advice;
import sadvise.engine.AdviceCuts;
import sadvise.engine.Guards;
import sadvise.history.RecordedCut;
import sadvise.history.ResourceAmounts;
import sadvise.history.SubmissionRecord;
import sadvise.job.CommandSignature;
import sadvise.job.Digest;
import sadvise.job.InputException;
import sadvise.rule.JobOnCluster;
import sadvise.store.GuardTables;
import sadvise.store.SubmissionTable;

/** Queries about cuts, and the guard that watches them. */
public final class GuardQueries {
    private GuardQueries() {}

    /** The guards that are promised to the caller just now. */
    public record Promised() implements Query<Guards> {
        @Override
        public Guards answer(QueryContext context) {
            RunningHost host = context.host();
            return host == null ? Guards.NONE : host.guard().promisedTo(context.user());
        }
    }

    /** Puts on record the advice that a command gave the caller. It is their own word, and is stored as theirs. */
    public record RecordAdvice(
            String name,
            CommandSignature signature,
            ResourceAmounts asked,
            ResourceAmounts advised,
            List<RecordedCut> cuts)
            implements Query<Boolean> {
        private static final int MOST_CUTS = 8;
        private static final int LONGEST_TEXT = 8_192;

        public static RecordAdvice of(Advice advice) {
            JobOnCluster job = advice.jobOnCluster();
            return new RecordAdvice(
                    job.request().name(),
                    job.submission().signature(),
                    ResourceAmounts.of(job.effective()),
                    advice.advised(),
                    AdviceCuts.of(advice));
        }

        @Override
        public Boolean answer(QueryContext context) throws InputException {
            String text = name + signature + asked + advised;
            if (text.length() > LONGEST_TEXT
                    || cuts.size() > MOST_CUTS
                    || !cuts.stream().allMatch(RecordedCut::isValid)) {
                throw new InputException(
                        "this advice cannot be put on record: its name or path is too long, or it is no cut");
            }
            Instant now = context.clock().instant();
            // The same advice on the same day is one record, however often a script is checked.
            String ticket = "advice-" + Digest.of(text + now.truncatedTo(ChronoUnit.DAYS));
            SubmissionRecord record = new SubmissionRecord(
                    ticket,
                    context.user(),
                    now,
                    name,
                    signature,
                    "",
                    null,
                    asked,
                    advised,
                    ResourceAmounts.NONE,
                    "",
                    0);
            RunningHost host = context.host();
            boolean guarded = host != null && context.site().guard().isOn();
            context.write(sql -> {
                new SubmissionTable(context.source()).putIfAbsent(record).run(sql);
                for (RecordedCut cut : guarded ? cuts : List.<RecordedCut>of()) {
                    GuardTables.add(context.user(), cut, now).run(sql);
                }
            });
            if (host != null) {
                host.addToHistory(record);
            }
            return true;
        }
    }

    /** From {@code sadvise-epilog}, which waits and asks again while the answer is true. */
    public record JobEnded(String user, String job, boolean failed) implements Query<Boolean> {
        @Override
        public Boolean answer(QueryContext context) throws InputException {
            RunningHost host = context.host();
            return host != null && host.guard().jobEnded(context.user(), user, job, failed);
        }
    }
}
