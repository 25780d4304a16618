package sadvise.query;

import java.time.Instant;
import java.util.List;
import sadvise.job.InputException;
import sadvise.store.InboxTable;

/** Queries about the caller's inbox. */
public final class InboxQueries {
    private InboxQueries() {}

    /** The newest entries, newest first. */
    public record Entries(List<InboxTable.Entry> entries) {}

    /** Lists the inbox. */
    public record Unread(boolean readToo) implements Query<Entries> {
        @Override
        public Entries answer(QueryContext visit) throws InputException {
            return new Entries(visit.read(new InboxTable(visit.user()).list(readToo)));
        }
    }

    /** Marks the entries of a period as read, once they have been printed. */
    public record MarkRead(Instant from, Instant through) implements Query<Boolean> {
        @Override
        public Boolean answer(QueryContext visit) throws InputException {
            visit.write(new InboxTable(visit.user()).markRead(from, through));
            return true;
        }
    }
}
