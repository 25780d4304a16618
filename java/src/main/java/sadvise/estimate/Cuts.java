package sadvise.estimate;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import sadvise.history.Receipt;
import sadvise.history.Run;
import sadvise.history.Sizing;

/** The cuts that one family was advised, and those that went on to kill a job. */
final class Cuts {
    private static final int KEPT = 50;

    /** A request this close to an advised one follows it. */
    private static final double SAME = 0.02;

    private record Lost(Run.Key run, Resource resource) {}

    private final List<Receipt> advised = new ArrayList<>(0);
    private final Map<Lost, WrongCut> wrong = new LinkedHashMap<>();
    private long lastSuccessSubmitted = Long.MIN_VALUE;

    void add(Receipt receipt) {
        advised.removeIf(known -> known.ticket().equals(receipt.ticket()));
        if (lowers(Resource.MEMORY, receipt, receipt.advised()) || lowers(Resource.TIME, receipt, receipt.advised())) {
            // Of a loop's like receipts the first is enough, and the rest would push other advice out.
            if (advised.stream()
                    .noneMatch(known -> known.asked().equals(receipt.asked())
                            && known.advised().equals(receipt.advised()))) {
                advised.add(receipt);
            }
            if (advised.size() > KEPT) {
                advised.remove(0);
            }
        }
    }

    void judge(Entry entry) {
        if (entry.succeeded()) {
            lastSuccessSubmitted = Math.max(lastSuccessSubmitted, entry.ask.at());
        }
        for (Resource resource : Resource.ALL) {
            WrongCut cut = resource.killed(entry.run) ? blame(entry, resource) : null;
            if (cut != null) {
                wrong.put(new Lost(entry.run.key(), resource), cut);
            }
        }
    }

    Collection<WrongCut> wrong() {
        return wrong.values();
    }

    /** The latest wrong cut, unless a job submitted since has succeeded. */
    @Nullable
    WrongCut unanswered(Resource resource) {
        WrongCut latest = null;
        for (WrongCut cut : wrong.values()) {
            if (cut.resource() == resource && cut.ended().getEpochSecond() > lastSuccessSubmitted) {
                latest = cut;
            }
        }
        return latest;
    }

    /** The highest cut that has killed a job, or 0. */
    double highestFatal(Resource resource) {
        double highest = 0;
        for (WrongCut cut : wrong.values()) {
            highest = cut.resource() == resource ? Math.max(highest, cut.cutTo()) : highest;
        }
        return highest;
    }

    private @Nullable WrongCut blame(Entry entry, Resource resource) {
        Receipt own = entry.receipt;
        double limit = entry.ask.amount(resource);
        boolean applied = own != null && lowers(resource, own, own.applied());
        Receipt source = applied ? own : adviceOf(resource, limit, entry.ask.at());
        if (source == null) {
            return null;
        }
        return new WrongCut(
                (own == null ? source : own).ticket(),
                entry.run.id(),
                Instant.ofEpochSecond(entry.ended()),
                resource,
                applied,
                applied ? resource.of(source.applied()) : limit,
                resource.of(source.asked()));
    }

    private @Nullable Receipt adviceOf(Resource resource, double amount, long before) {
        for (int i = advised.size() - 1; i >= 0; i--) {
            Receipt receipt = advised.get(i);
            if (receipt.at().getEpochSecond() <= before
                    && lowers(resource, receipt, receipt.advised())
                    && Math.abs(resource.of(receipt.advised()) - amount) <= SAME * amount) {
                return receipt;
            }
        }
        return null;
    }

    private static boolean lowers(Resource resource, Receipt receipt, Sizing to) {
        return resource.of(to) > 0 && resource.of(to) < resource.of(receipt.asked());
    }
}
