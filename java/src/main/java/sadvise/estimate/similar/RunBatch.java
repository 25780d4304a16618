package sadvise.estimate.similar;

import java.util.ArrayList;
import java.util.List;
import sadvise.estimate.Resource;
import sadvise.estimate.evidence.CpuUse;
import sadvise.estimate.evidence.RunMeasurement;

/** Ended runs that were submitted together, in one form. However many they are, they are one look at the job. */
public final class RunBatch {
    public static final long SPAN_SECONDS = 600;

    final RequestedSize ask;
    final long firstEnd;
    public final List<TrackedRun> entries = new ArrayList<>(2);
    private final Resource resource;

    public int telling;
    public double largest;

    public double logSum;

    long lastEnd;
    private double busiest;

    RunBatch(Resource resource, TrackedRun first) {
        this.resource = resource;
        ask = first.ask;
        firstEnd = first.ended();
    }

    boolean takes(RequestedSize other) {
        return Math.abs(other.at() - ask.at()) < SPAN_SECONDS
                && other.cpus() == ask.cpus()
                && other.nodes() == ask.nodes()
                && other.bodyDigest().equals(ask.bodyDigest());
    }

    void add(TrackedRun entry) {
        entries.add(entry);
        count(entry);
    }

    boolean remove(TrackedRun entry) {
        int at = entries.lastIndexOf(entry);
        if (at < 0) {
            return false;
        }
        entries.remove(at);
        telling = 0;
        largest = 0;

        logSum = 0;

        entries.forEach(this::count);
        return true;
    }

    /** How much more these runs would have needed on another number of CPUs or nodes; never less than 1. */
    double growthOn(RequestedSize other) {
        double fewerNodes = Math.max(1, ask.nodes() / (double) other.nodes());
        if (other.cpus() == 0 || ask.cpus() == 0) {
            return fewerNodes;
        }
        if (resource == Resource.TIME) {
            return CpuUse.slowdown(busiest, ask.cpus(), other.cpus());
        }
        return Math.max(fewerNodes, other.cpus() / (double) other.nodes() / ask.cpus() * ask.nodes());
    }

    private void count(TrackedRun entry) {
        RunMeasurement reading = entry.reading(resource);
        Double busy = entry.run.busyCpus();
        largest = Math.max(largest, reading.amount());
        busiest = Math.max(busiest, busy == null ? ask.cpus() : busy);
        if (reading.telling()) {

            telling++;
            logSum += Math.log(reading.amount());

            lastEnd = Math.max(lastEnd, entry.ended());
        }
    }
}
