package sadvise.service;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.bridge.Call;
import sadvise.cluster.Accounting;
import sadvise.config.SiteConfig;
import sadvise.history.Receipt;
import sadvise.history.Sizing;
import sadvise.slurm.Associations;

/** One user of the host, with all that is kept in memory for them. */
final class Client {
    private static final int OPEN_TICKETS = 64;
    private static final int MOST_LATE = 32;
    private static final Duration ASSOCIATIONS_LIFE = Duration.ofMinutes(10);

    private final Dossier dossier;
    private final Refresher refresher;
    private final Supplier<CompletableFuture<Associations>> readAssociations;
    private final Map<String, Ticket> tickets = new Recent<>(OPEN_TICKETS);
    private final Set<String> late = new HashSet<>();
    private @Nullable Fresh<Associations> associations;
    private volatile @Nullable Precedent precedent;

    /**
     * A submission of which more may be heard.
     *
     * @param offered what a yes would change; null unless the user is being asked
     */
    record Ticket(Receipt receipt, @Nullable Sizing offered) {}

    Client(
            String name,
            Surroundings around,
            Supplier<SiteConfig> site,
            Supplier<Accounting> accounting,
            Allowance shared,
            HeadStart headStart,
            Runnable makeRoom) {
        this.dossier = new Dossier(name, around, accounting, makeRoom);
        this.refresher = new Refresher(dossier, around, site, shared, headStart);
        this.readAssociations = () ->
                around.background().start("reading a user's accounts", () -> Associations.fetch(around.slurm(), name));
    }

    Dossier dossier() {
        return dossier;
    }

    Refresher refresher() {
        return refresher;
    }

    synchronized CompletableFuture<Associations> associations() {
        associations = associations != null ? associations : new Fresh<>(ASSOCIATIONS_LIFE, readAssociations);
        return associations.get();
    }

    @Nullable
    Precedent precedent() {
        return precedent;
    }

    void setPrecedent(Precedent latest) {
        precedent = latest;
    }

    /** Records a submission; one that waits for an answer is recorded when that comes, as it may be cancelled. */
    synchronized void open(Ticket ticket) {
        tickets.put(ticket.receipt.ticket(), ticket);
        if (ticket.offered == null) {
            dossier.add(ticket.receipt);
        }
    }

    synchronized void settle(Call.Outcome outcome, Instant now) {
        Ticket ticket = tickets.remove(outcome.ticket());
        if (ticket == null || outcome.choice() == Call.Choice.CANCEL) {
            return;
        }
        Receipt was = ticket.receipt;
        Sizing applied =
                ticket.offered != null && outcome.choice() == Call.Choice.APPLY ? ticket.offered : was.applied();
        String jobId = outcome.jobId().matches("\\d{1,20}") ? outcome.jobId() : was.jobId();
        open(new Ticket(
                new Receipt(
                        was.ticket(),
                        was.user(),
                        ticket.offered != null ? now : was.at(),
                        was.name(),
                        was.signature(),
                        was.bodyDigest(),
                        was.inputs(),
                        was.asked(),
                        was.advised(),
                        applied,
                        jobId),
                null));
    }

    /** Claims the one second look that a kind of job gets when late accounting arrives. */
    synchronized boolean claimSecondLook(String family) {
        return late.size() < MOST_LATE && late.add(family);
    }

    synchronized void releaseSecondLook(String family) {
        late.remove(family);
    }
}
