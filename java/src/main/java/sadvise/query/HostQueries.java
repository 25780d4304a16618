package sadvise.query;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.store.KeyValueTable;
import sadvise.store.Retention;

/** Queries about the host and its store. */
public final class HostQueries {
    /** Where a personal host saves its status for the command line. */
    public static final String SAVED_STATUS = "status";

    private HostQueries() {}

    /** The status, or null if no host has run. */
    public record StatusReply(@Nullable HostStatus status) {}

    /** The service's status, or the one that a personal host last saved. It names no user, so anyone may ask. */
    public record StatusQuery() implements Query<StatusReply> {
        @Override
        public StatusReply answer(QueryContext context) throws InputException {
            RunningHost host = context.host();
            if (host != null) {
                return new StatusReply(host.status());
            }
            Optional<KeyValueTable.Value> saved = context.read(new KeyValueTable(context.source()).get(SAVED_STATUS));
            try {
                return new StatusReply(
                        saved.isEmpty() ? null : QueryJson.fromLine(saved.get().body(), HostStatus.class));
            } catch (IOException e) {
                throw new InputException("the saved status is of another version; submit a job, and ask again", e);
            }
        }
    }

    /** Deletes all that is stored of a user. Under a service only an admin may, and the audit log says so. */
    public record Forget(String user) implements Query<Long> {
        @Override
        public Long answer(QueryContext context) throws InputException {
            if (user.isEmpty()) {
                throw new InputException("name the user whose records are to be deleted");
            }
            RunningHost host = context.host();
            if (host == null) {
                return context.read(Retention.deleteUser(user));
            }
            context.requireAdmin("delete a user's records");
            host.forget(user);
            long deleted = context.read(Retention.deleteUserOnRecord(
                    user, host.isAdmin(user), context.user(), context.clock().instant()));
            host.backUpOverrides();
            return deleted;
        }
    }
}
