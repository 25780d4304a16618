package sadvise.estimate.waits;

import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Waits in which each user has the same weight, so that no figure is that of the one who submits most. */
final class WaitDistribution {
    private static final int LEAST_USERS = 5;
    private static final int LEAST_BATCHES = 20;
    private static final int DAY = 24 * 60;
    private static final int[] ROUND_MINUTES = {
        1, 2, 5, 10, 15, 20, 30, 45, 60, 120, 180, 240, 360, 480, 720, 1080, DAY, 2160
    };

    private final List<PastWait> shortestFirst;
    private final Map<String, Integer> batchesOfUser = new HashMap<>();

    WaitDistribution(List<PastWait> waits) {
        shortestFirst = waits.stream()
                .sorted(Comparator.comparingDouble(PastWait::minutes))
                .toList();
        waits.forEach(wait -> batchesOfUser.merge(wait.user(), 1, Integer::sum));
    }

    boolean isEnough() {
        return batchesOfUser.size() >= LEAST_USERS && shortestFirst.size() >= LEAST_BATCHES;
    }

    /** Only for a distribution that {@link #isEnough}. */
    ClassWaits figures(SizeClass size) {
        WaitDistribution queued = new WaitDistribution(
                shortestFirst.stream().filter(wait -> wait.minutes() > 1).toList());
        return new ClassWaits(size, roundDown(quantile(0.2)), within(), queued.isEnough() ? queued.within() : null);
    }

    double quantile(double share) {
        double left = share * batchesOfUser.size() - 1e-9;
        for (PastWait wait : shortestFirst) {
            left -= 1.0 / batchesOfUser.getOrDefault(wait.user(), 1);
            if (left <= 0) {
                return wait.minutes();
            }
        }
        return shortestFirst.get(shortestFirst.size() - 1).minutes();
    }

    private int within() {
        double minutes = quantile(0.8);
        return Arrays.stream(ROUND_MINUTES)
                .filter(round -> round >= minutes)
                .findFirst()
                .orElse(DAY * (int) Math.ceil(minutes / DAY));
    }

    private static int roundDown(double minutes) {
        return minutes >= 2 * DAY
                ? DAY * (int) (minutes / DAY)
                : Arrays.stream(ROUND_MINUTES)
                        .filter(round -> round <= minutes)
                        .max()
                        .orElse(1);
    }
}
