package sadvise.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import sadvise.config.WatchConfig;

/** Chooses the jobs to sample in a round, within the site's limit on requests to the nodes. */
final class SampleBudget {
    /** A job that shows nothing wrong is sampled once in so many rounds. */
    private static final int USUAL_ROUNDS = 5;

    /** Negative after a job that took more than was left, until later rounds have made up for it. */
    private double credit;

    /** Urgent jobs get the first half of the requests, so that neither kind can keep the other out. */
    List<WatchedJob> choose(Collection<WatchedJob> jobs, WatchConfig.Jobs config, Instant now) {
        double allowance = config.nodeRequests()
                * (double) config.interval().toMillis()
                / (double) Duration.ofMinutes(1).toMillis();
        credit = Math.min(allowance, credit + allowance);
        Instant usual = now.minus(config.interval().multipliedBy(USUAL_ROUNDS));
        List<WatchedJob> due = jobs.stream()
                .filter(job -> job.urgent || !job.askedAt.isAfter(usual))
                .sorted(Comparator.comparing(job -> job.askedAt))
                .toList();
        Set<WatchedJob> chosen = new LinkedHashSet<>();
        take(due.stream().filter(job -> job.urgent).toList(), allowance / 2, chosen);
        take(due, 0, chosen);
        // A node that hangs ends its call early, and must not take the same jobs with it each time.
        List<WatchedJob> shuffled = new ArrayList<>(chosen);
        Collections.shuffle(shuffled);
        return shuffled;
    }

    /** Charges for requests beyond those expected. */
    void charge(int requests) {
        credit -= Math.max(0, requests);
    }

    private void take(List<WatchedJob> jobs, double reserve, Set<WatchedJob> chosen) {
        for (WatchedJob job : jobs) {
            if (credit <= reserve) {
                return;
            }
            credit -= chosen.add(job) ? job.requests : 0;
        }
    }
}
