package sadvise.service;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import sadvise.store.Inbox;
import sadvise.store.Notices;

/** What one user has been told, on a terminal or in their inbox. */
final class Told {
    private static final int MOST_NOTICES = 2_000;

    private final String user;
    private final Surroundings around;
    private final CompletableFuture<Map<String, Notices.Notice>> notices;

    Told(String user, Surroundings around) {
        this.user = user;
        this.around = around;
        this.notices = around.store()
                .read(new Notices(user).newest(MOST_NOTICES))
                .exceptionally(failure -> List.of())
                .thenApply(Told::bySubject);
    }

    Instant now() {
        return around.clock().instant();
    }

    /** Notes that a subject has come up, and says whether this is the first time. */
    boolean isNew(String subject, Deadline deadline) {
        return notice(subject, deadline, again -> false).isEmpty();
    }

    /**
     * Notes that a subject has come up, and gives what was known of it before.
     *
     * @param counts whether, given that earlier notice, it is shown this time
     */
    Optional<Notices.Notice> notice(String subject, Deadline deadline, Predicate<Notices.Notice> counts) {
        Map<String, Notices.Notice> known = deadline.await(notices).orElseGet(HashMap::new);
        synchronized (this) {
            Notices.Notice before = known.get(subject);
            Notices.Notice now = new Notices.Notice(
                    subject, now(), before == null ? 1 : before.times() + (counts.test(before) ? 1 : 0));
            known.put(subject, now);
            // A loop's notice is stored once a minute, which is all that a restarted host needs.
            if (before == null
                    || before.times() != now.times()
                    || before.at().getEpochSecond() / 60 != now.at().getEpochSecond() / 60) {
                around.store().write(new Notices(user).put(now));
            }
            return Optional.ofNullable(before);
        }
    }

    /** Puts a text in the inbox, unless it is empty. */
    void post(String subject, String text) {
        if (!text.isEmpty()) {
            around.store().writeSoon(new Inbox(user).add(subject, now(), text));
        }
    }

    void withdraw(String subject) {
        around.store().write(new Inbox(user).withdraw(subject));
    }

    private static Map<String, Notices.Notice> bySubject(List<Notices.Notice> newestFirst) {
        Map<String, Notices.Notice> known = new Recent<>(MOST_NOTICES);
        for (int i = newestFirst.size() - 1; i >= 0; i--) {
            known.put(newestFirst.get(i).subject(), newestFirst.get(i));
        }
        return known;
    }
}
