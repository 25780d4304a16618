package sadvise.estimate.waits;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What may be said of a site's waits just now. It names no user and no job, and a look-up is one hash. */
public final class WaitFigures {
    public static final WaitFigures NONE = new WaitFigures(List.of(), Set.of());

    /** How far back the waits go. */
    public static final Duration WINDOW = Duration.ofDays(28);

    /** How far back {@link #at} reads: one window for the figures, and one before it to test them. */
    public static final Duration NEEDED = WINDOW.multipliedBy(2);

    private final Map<SizeClass, ClassWaits> bySize = new HashMap<>();
    private final Set<WaitClaim> withheld;

    /** The times within which most jobs started, in minutes. */
    public record Comparison(int slower, int faster) {}

    /** @param withheld the claims that have lately held too seldom at this site */
    public WaitFigures(List<ClassWaits> classes, Set<WaitClaim> withheld) {
        classes.forEach(each -> bySize.put(each.size(), each));
        this.withheld = Set.copyOf(withheld);
    }

    /** Works the figures out, which takes seconds for a large site. */
    public static WaitFigures at(Instant now, List<PastWait> waits) {
        return WaitBacktest.run(waits, now.minus(WINDOW), now).latest();
    }

    public List<ClassWaits> classes() {
        return List.copyOf(bySize.values());
    }

    public Set<WaitClaim> withheld() {
        return withheld;
    }

    public boolean isEmpty() {
        return bySize.isEmpty();
    }

    /** The figures for a job that is in the queue; null unless they include those of jobs that did not start at once. */
    public @Nullable ClassWaits ofQueued(@Nullable SizeClass size) {
        ClassWaits waits = bySize.get(size);
        return waits != null && waits.withinIfQueued() != null && WaitClaim.WITHIN_IF_QUEUED.survives(withheld)
                ? waits
                : null;
    }

    /** Null unless the other is a smaller size, or the same in another partition, and has been much faster. */
    public @Nullable Comparison compare(@Nullable SizeClass asked, @Nullable SizeClass other) {
        ClassWaits slower = bySize.get(asked);
        ClassWaits faster = bySize.get(other);
        if (slower == null || faster == null) {
            return null;
        }
        WaitClaim claim = claimOf(slower, faster);
        return claim != null && claim.survives(withheld) ? new Comparison(slower.within(), faster.within()) : null;
    }

    static @Nullable WaitClaim claimOf(ClassWaits asked, ClassWaits other) {
        if (!other.isMuchFasterThan(asked)) {
            return null;
        }
        return other.size().isWithin(asked.size())
                ? WaitClaim.FASTER_SIZE
                : other.size().isSameSizeAs(asked.size()) ? WaitClaim.FASTER_PARTITION : null;
    }
}
