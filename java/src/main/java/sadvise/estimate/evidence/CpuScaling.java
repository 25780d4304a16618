package sadvise.estimate.evidence;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import sadvise.history.Run;
import sadvise.history.RunState;

/**
 * How a job's run time has changed with its CPUs.
 *
 * @param points one for each count of CPUs, fewest first
 */
public record CpuScaling(List<Point> points) {
    /** What each doubling of CPUs must gain in speed to be worth it. */
    private static final double GAIN_PER_DOUBLING = 1.2;

    /** The same work varies no more than this on one count of CPUs. */
    private static final double MAX_SPREAD = 1.5;

    /** How far larger caches can take a speed-up past the growth in CPUs. */
    private static final double MAX_EFFICIENCY = 1.25;

    private static final double MAX_SLOWDOWN = 2;

    /** The successful runs on one count of CPUs. */
    public record Point(int cpus, int runs, Duration shortest, Duration median, Duration longest) {
        public double speedupOver(Point other) {
            return other.median.toMillis() / (double) median.toMillis();
        }

        /** The speed-up as a share of the growth in CPUs. */
        public double efficiencyOver(Point other) {
            return speedupOver(other) * other.cpus / cpus;
        }
    }

    public CpuScaling {
        points = List.copyOf(points);
    }

    /** The curve of some runs of one job. Only those that completed count. */
    public static CpuScaling of(Collection<Run> runs) {
        Map<Integer, List<Duration>> times = new TreeMap<>();
        for (Run run : runs) {
            Duration elapsed = run.elapsed();
            if (run.state() == RunState.COMPLETED
                    && elapsed != null
                    && !elapsed.isZero()
                    && run.allocation().cpus() > 0) {
                times.computeIfAbsent(run.allocation().cpus(), cpus -> new ArrayList<>())
                        .add(elapsed);
            }
        }
        List<Point> points = new ArrayList<>();
        times.forEach((cpus, each) -> {
            Collections.sort(each);
            int count = each.size();
            points.add(new Point(
                    cpus,
                    count,
                    each.get(0),
                    each.get((count - 1) / 2).plus(each.get(count / 2)).dividedBy(2),
                    each.get(count - 1)));
        });
        return new CpuScaling(points);
    }

    /** The fewest CPUs past which no doubling made the job a fifth faster; empty while it still gains. */
    public Optional<Point> knee() {
        for (int i = 0; i < points.size() - 1; i++) {
            Point here = points.get(i);
            if (points.subList(i + 1, points.size()).stream().noneMatch(more -> gains(here, more))) {
                return Optional.of(here);
            }
        }
        return Optional.empty();
    }

    /** What shows that the runs did different work, so that their times say nothing of scaling; empty if nothing does. */
    public Optional<String> differentWork() {
        for (int i = 0; i < points.size(); i++) {
            Point fewer = points.get(i);
            if (exceeds(fewer.longest, fewer.shortest, MAX_SPREAD)) {
                return Optional.of("runs on the same CPUs differ by more than half");
            }
            for (Point more : points.subList(i + 1, points.size())) {
                if (exceeds(fewer.median, more.median, MAX_EFFICIENCY * more.cpus / fewer.cpus)) {
                    return Optional.of("it was faster on " + more.cpus + " CPUs than the CPUs can explain");
                }
                if (exceeds(more.median, fewer.median, MAX_SLOWDOWN)) {
                    return Optional.of("it took over twice as long on " + more.cpus + " CPUs as on " + fewer.cpus);
                }
            }
        }
        return Optional.empty();
    }

    /** Accounting counts whole seconds, so one more is allowed. */
    private static boolean exceeds(Duration time, Duration other, double factor) {
        return time.toSeconds() > factor * other.toSeconds() + 1;
    }

    private static boolean gains(Point fewer, Point more) {
        double doublings = Math.log(more.cpus() / (double) fewer.cpus()) / Math.log(2);
        return more.speedupOver(fewer) >= Math.pow(GAIN_PER_DOUBLING, doublings);
    }
}
