package sadvise.query;

import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import sadvise.estimate.similar.SubmissionMatcher;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.InputException;
import sadvise.store.InboxTable;
import sadvise.store.RunTable;
import sadvise.store.SubmissionTable;

/** Queries about the caller's inbox. */
public final class InboxQueries {
    /** How long after its submission an entry can be written. */
    private static final Duration LATEST_ADVICE = Duration.ofMinutes(5);

    private InboxQueries() {}

    /**
     * The newest entries, newest first.
     *
     * @param jobIds by ticket, where the submitting command or the stored accounting has shown them
     */
    public record Entries(List<InboxTable.Entry> entries, Map<String, String> jobIds) {}

    /** Lists the inbox. */
    public record Unread(boolean readToo) implements Query<Entries> {
        @Override
        public Entries answer(QueryContext caller) throws InputException {
            List<InboxTable.Entry> entries = caller.read(new InboxTable(caller.user()).list(readToo));
            Map<String, String> jobIds = new HashMap<>();
            if (!entries.isEmpty()) {
                Instant since = entries.get(entries.size() - 1).at().minus(LATEST_ADVICE);
                SubmissionMatcher matcher = new SubmissionMatcher();
                for (SubmissionRecord record :
                        caller.read(new SubmissionTable(caller.source()).since(caller.user(), since))) {
                    matcher.add(record);
                    jobIds.put(record.ticket(), record.jobId());
                }
                caller.read(new RunTable(caller.source()).activeSince(caller.user(), since)).stream()
                        .sorted(Comparator.comparing((Run run) -> run.rawId().length())
                                .thenComparing(Run::rawId))
                        .forEach(run -> Optional.ofNullable(matcher.claim(run))
                                .ifPresent(record -> jobIds.put(
                                        record.ticket(), Objects.requireNonNullElse(run.arrayId(), run.wholeId()))));
            }
            jobIds.keySet()
                    .retainAll(entries.stream().map(InboxTable.Entry::ticket).collect(Collectors.toSet()));
            return new Entries(entries, jobIds);
        }
    }

    /** Marks the entries of a period as read, once they have been printed. */
    public record MarkRead(Instant from, Instant through) implements Query<Boolean> {
        @Override
        public Boolean answer(QueryContext caller) throws InputException {
            caller.write(new InboxTable(caller.user()).markRead(from, through));
            return true;
        }
    }
}
