package sadvise.query;

import java.time.Instant;
import java.util.List;
import sadvise.job.InputException;
import sadvise.store.Inbox;

/** Questions about the caller's inbox. */
public final class InboxQuestions {
    private InboxQuestions() {}

    /** The newest entries, newest first. */
    public record Entries(List<Inbox.Entry> entries) {}

    /** Lists the inbox. */
    public record Unread(boolean readToo) implements Question<Entries> {
        @Override
        public Class<Entries> answerType() {
            return Entries.class;
        }

        @Override
        public Entries answer(Visit visit) throws InputException {
            return new Entries(visit.read(new Inbox(visit.user()).list(readToo)));
        }
    }

    /** Marks the entries of a period as read, once they have been printed. */
    public record MarkRead(Instant from, Instant through) implements Question<Boolean> {
        @Override
        public Class<Boolean> answerType() {
            return Boolean.class;
        }

        @Override
        public Boolean answer(Visit visit) throws InputException {
            visit.write(new Inbox(visit.user()).markRead(from, through));
            return true;
        }
    }
}
