package sadvise.analysis.history;

import java.util.List;

/** How many of each user's latest jobs a report replays. A replay decides on each again, and is most of a report's work. */
final class ReplayBound {
    static final int ONE_USER = 2_000;

    /** Fewer would leave most of the replayed jobs with no history. */
    private static final int LEAST = 100;

    private static final int ALL_USERS = 20_000;

    private ReplayBound() {}

    /** The most, in hundreds, that keeps the whole within its bound, given each user's count of jobs. */
    static int forUsers(List<Integer> jobCounts) {
        int most = ONE_USER;
        while (most > LEAST && replayed(jobCounts, most) > ALL_USERS) {
            most -= 100;
        }
        return most;
    }

    private static long replayed(List<Integer> jobCounts, int most) {
        return jobCounts.stream().mapToLong(count -> Math.min(count, most)).sum();
    }
}
