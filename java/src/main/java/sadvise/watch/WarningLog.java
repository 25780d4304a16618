package sadvise.watch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import sadvise.job.Digest;
import sadvise.job.InputException;
import sadvise.notify.MessageJson;
import sadvise.notify.MessagePart;
import sadvise.policy.AuditEvent;
import sadvise.store.AuditTables;
import sadvise.store.InboxTable;
import sadvise.store.Store;
import sadvise.store.WatchTables;
import sadvise.store.WatchTables.Warning;
import sadvise.system.Deadline;

/** Stores a warning in one transaction with its audit entry and its inbox entry. Nothing goes on without the store. */
record WarningLog(Store store) {
    private static final Duration STORE_WAIT = Duration.ofSeconds(10);

    /** False if another service has given this warning, or has withdrawn the one before it. */
    boolean advance(Warning next, @Nullable AuditEvent event, MessagePart.@Nullable Watched message)
            throws InputException {
        List<Store.Write> entries = new ArrayList<>();
        if (event != null) {
            entries.add(AuditTables.add(event));
        }
        String subject = "";
        if (message != null) {
            // An array's tasks share one inbox entry.
            subject = Digest.of(
                    next.key().topic() + next.stage() + " " + next.key().job().replaceFirst("_.*", ""));
            entries.add(
                    new InboxTable(next.key().user()).add(subject, next.at(), MessageJson.write(List.of(message)), ""));
        }
        return read(WatchTables.advance(next, subject, entries));
    }

    <T> T read(Store.Read<T> read) throws InputException {
        return Deadline.after(STORE_WAIT)
                .await(store.read(read))
                .orElseThrow(() -> new InputException(
                        store.problem().isEmpty()
                                ? "the store does not answer"
                                : "the store failed: " + store.problem()));
    }
}
