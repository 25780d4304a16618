package sadvise.context;

import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.cluster.Cluster;
import sadvise.engine.Context;
import sadvise.estimate.UserHistory;
import sadvise.estimate.waits.PastWait;
import sadvise.estimate.waits.WaitFigures;
import sadvise.history.CredibleUsage;
import sadvise.history.Run;
import sadvise.history.SubmissionRecord;
import sadvise.job.User;

/**
 * What is known of the cluster and of one user.
 *
 * @param now the present; for saved history, just after its last event
 * @param skipped what could not be read from Slurm, and why
 * @param own whether it is the caller's, on the cluster that they submit to
 * @param savedWaits works out the figures of a saved history, from all of its users
 */
public record UserData(
        Cluster cluster,
        User user,
        List<Run> runs,
        List<SubmissionRecord> records,
        Instant now,
        List<String> skipped,
        boolean own,
        Supplier<WaitFigures> savedWaits) {
    public UserData {
        runs = runs.stream().map(run -> CredibleUsage.on(cluster, run)).toList();
    }

    public UserData(
            Cluster cluster,
            User user,
            List<Run> runs,
            List<SubmissionRecord> records,
            Instant now,
            List<String> skipped,
            boolean own) {
        this(cluster, user, runs, records, now, skipped, own, () -> WaitFigures.NONE);
    }

    /** One user's part of a saved history: that on this cluster, where the history names it among others. */
    public static UserData ofSaved(Cluster cluster, String user, List<Run> saved, Clock clock, List<String> skipped) {
        List<Run> all = runsOn(cluster.name(), saved);
        List<Run> own = runsOf(user, all);
        return new UserData(
                cluster,
                User.named(user),
                own,
                List.of(),
                justAfter(own, clock),
                skipped,
                false,
                () -> waitsOf(all, clock));
    }

    /** None from several clusters, whose partitions may share names. */
    private static WaitFigures waitsOf(List<Run> all, Clock clock) {
        List<PastWait> waits = PastWait.of(all);
        return waits.isEmpty() || !PastWait.areOfOneCluster(all)
                ? WaitFigures.NONE
                : WaitFigures.at(justAfter(all, clock), waits);
    }

    /** The runs on a cluster; all of them, if none is known to have run there. */
    public static List<Run> runsOn(String cluster, List<Run> runs) {
        return cluster.isEmpty() || runs.stream().noneMatch(run -> run.cluster().equals(cluster))
                ? runs
                : runs.stream()
                        .filter(run -> run.cluster().isEmpty() || run.cluster().equals(cluster))
                        .toList();
    }

    /** The same without the jobs that ran on several clusters, of which it is unknown which one is meant. */
    UserData withoutAmbiguousJobs() {
        Map<String, Set<String>> clusters = runs.stream()
                .filter(run -> !run.cluster().isEmpty())
                .collect(Collectors.groupingBy(Run::name, Collectors.mapping(Run::cluster, Collectors.toSet())));
        List<Run> kept = runs.stream()
                .filter(run -> clusters.getOrDefault(run.name(), Set.of()).size() < 2)
                .toList();
        if (kept.size() == runs.size()) {
            return this;
        }
        String why = "the jobs that ran on several clusters: save the history of one with 'sacct -M NAME', or give"
                + " --cluster its 'scontrol show config'";
        return new UserData(
                cluster,
                user,
                kept,
                records,
                now,
                Stream.concat(skipped.stream(), Stream.of(why)).toList(),
                own,
                savedWaits);
    }

    /** Runs that name no user count as every user's. */
    static List<Run> runsOf(String user, List<Run> runs) {
        return runs.stream()
                .filter(run -> run.user().isEmpty() || run.user().equals(user))
                .toList();
    }

    /** Where Slurm is out of reach. */
    public static UserData none(User user, Clock clock, String skipped) {
        return new UserData(Cluster.UNKNOWN, user, List.of(), List.of(), clock.instant(), List.of(skipped), false);
    }

    /** The moment after the runs' last event; the present if they have no times. */
    public static Instant justAfter(List<Run> runs, Clock clock) {
        return runs.stream()
                .flatMap(run -> Stream.of(run.submit(), run.start(), run.end()))
                .filter(Objects::nonNull)
                .max(Comparator.naturalOrder())
                .map(time -> time.plusSeconds(1))
                .orElseGet(clock::instant);
    }

    /** A note for each thing that was skipped. */
    public List<String> skipNotes() {
        return skipped.stream().map(what -> "skipped " + what).toList();
    }

    /** Complete if the runs are all that there are, so that finding none means that none ran. */
    Context.Coverage coverage() {
        return !runs.isEmpty() || skipped.isEmpty() ? Context.Coverage.COMPLETE : Context.Coverage.PARTIAL;
    }

    /** Indexes the runs, which is slow, so call it once. */
    public UserHistory history() {
        UserHistory history = new UserHistory(cluster.accounting());
        records.forEach(history::add);
        history.addAll(runs);
        return history;
    }
}
