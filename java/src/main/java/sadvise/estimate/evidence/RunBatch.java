package sadvise.estimate.evidence;

import java.util.ArrayList;
import java.util.List;
import sadvise.estimate.Resource;
import sadvise.estimate.RunMeasurement;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;

/** Ended runs that were submitted together, with the same CPUs, nodes and script. However many they are, they count as one observation. */
final class RunBatch {
    static final long SPAN_SECONDS = 600;

    final RequestedSize request;
    final long firstEnd;
    final List<TrackedRun> members = new ArrayList<>(2);
    private final Resource resource;

    int measured;
    double largest;

    double logSum;

    long lastEnd;
    private double busiest;

    RunBatch(Resource resource, TrackedRun first) {
        this.resource = resource;
        request = first.request();
        firstEnd = first.ended();
    }

    boolean accepts(RequestedSize other) {
        return Math.abs(other.at() - request.at()) < SPAN_SECONDS
                && other.cpus() == request.cpus()
                && other.nodes() == request.nodes()
                && other.bodyDigest().equals(request.bodyDigest());
    }

    void add(TrackedRun tracked) {
        members.add(tracked);
        count(tracked);
    }

    boolean remove(TrackedRun tracked) {
        int at = members.lastIndexOf(tracked);
        if (at < 0) {
            return false;
        }
        members.remove(at);
        measured = 0;
        largest = 0;

        logSum = 0;

        members.forEach(this::count);
        return true;
    }

    /** How much more these runs would have needed on another number of CPUs or nodes; never less than 1. */
    double growthOn(RequestedSize other) {
        double fewerNodes = Math.max(1, request.nodes() / (double) other.nodes());
        if (other.cpus() == 0 || request.cpus() == 0) {
            return fewerNodes;
        }
        if (resource == Resource.TIME) {
            return CpuUse.slowdown(busiest, request.cpus(), other.cpus());
        }
        return Math.max(fewerNodes, other.cpus() / (double) other.nodes() / request.cpus() * request.nodes());
    }

    private void count(TrackedRun tracked) {
        RunMeasurement measurement = tracked.measurement(resource);
        Double busy = tracked.run().busyCpus();
        largest = Math.max(largest, measurement.amount());
        busiest = Math.max(busiest, busy == null ? request.cpus() : busy);
        if (measurement.measured()) {

            measured++;
            logSum += Math.log(measurement.amount());

            lastEnd = Math.max(lastEnd, tracked.ended());
        }
    }
}
