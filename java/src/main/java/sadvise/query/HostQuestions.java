package sadvise.query;

import java.io.IOException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import sadvise.job.InputException;
import sadvise.store.Retention;
import sadvise.store.Texts;

/** Questions about the host and its store. */
public final class HostQuestions {
    /** Where a personal host leaves its figures for the command line. */
    public static final String SAVED_STATUS = "status";

    private HostQuestions() {}

    /** The figures, or null if no host has run. */
    public record Figures(@Nullable Status status) {}

    /** The service's figures, or those that a personal host last saved. They name no user, so anyone may ask. */
    public record HowItIs() implements Question<Figures> {
        @Override
        public Class<Figures> answerType() {
            return Figures.class;
        }

        @Override
        public Figures answer(Visit visit) throws InputException {
            Running host = visit.host();
            if (host != null) {
                return new Figures(host.status());
            }
            Optional<Texts.Kept> saved = visit.read(new Texts(visit.source()).get(SAVED_STATUS));
            try {
                return new Figures(
                        saved.isEmpty() ? null : QueryJson.fromLine(saved.get().body(), Status.class));
            } catch (IOException e) {
                throw new InputException("the saved figures are of another version; submit a job, and ask again", e);
            }
        }
    }

    /** Deletes all that is stored of a user. Under a service only an admin may, since that includes the audit log. */
    public record Forget(String user) implements Question<Long> {
        @Override
        public Class<Long> answerType() {
            return Long.class;
        }

        @Override
        public Long answer(Visit visit) throws InputException {
            Running host = visit.host();
            if (host != null) {
                visit.requireAdmin("delete a user's records");
                host.forget(user);
            }
            if (user.isEmpty()) {
                throw new InputException("name the user whose records are to be deleted");
            }
            return visit.read(Retention.forget(user));
        }
    }
}
