package sadvise.estimate.evidence;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoublePredicate;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.similar.RequestedSize;
import sadvise.estimate.similar.TrackedRun;
import sadvise.history.Run;

/** How a family's need has gone with the size of its inputs. */
public final class InputTrend {
    /** Inputs below this are settings, not data. */
    public static final double SMALLEST_MIB = 1;

    /** A small input, such as a mesh or a molecule, may still set the size of the work. This much growth in it counts. */
    private static final double SMALL_FAR_LARGER = 2;

    private static final double TINY_MIB = 1.0 / 64;

    /** An input this many times the largest seen cannot be estimated. */
    private static final double FAR_LARGER = 1.5;

    /** The same without a trend to scale by. It is below the least margin of a cut. */
    private static final double LARGER = 1.15;

    /** Without a trend, each MiB of added input is taken to need no more memory than this many. */
    private static final double MOST_MEMORY_PER_INPUT = 100;

    private static final int KEPT = 40;
    private static final int FEWEST_POINTS = 3;
    private static final double NARROWEST_RANGE = 1.5;
    private static final double LEAST_CORRELATION = 0.9;

    /**
     * The runs' needs, each moved along the trend to one size of input.
     *
     * @param largest the most of them
     *
     */
    public record Scaled(int runs, double largest, double typical) {}

    /**
     * An input that is larger than any that the runs had.
     *
     * @param largestInput the runs' largest, in MiB
     * @param need what the job would need if that kept growing with its input
     */
    public record Outgrown(double input, double largestInput, List<Run> runs, double need) {}

    private final Resource resource;

    /** Of any measured run, array tasks included; negative when unknown. */
    private double largestInput = -1;

    private final List<TrackedRun> points = new ArrayList<>(0);

    InputTrend(Resource resource) {
        this.resource = resource;
    }

    void add(TrackedRun tracked) {
        if (tracked.measurement(resource).measured() && !resource.killed(tracked.run())) {
            largestInput = Math.max(largestInput, tracked.request().inputs());
        }
        // The tasks of an array share one list of inputs, but each reads its own part.
        if (tracked.request().knowsInputs()
                && tracked.measurement(resource).measured()
                && !resource.killed(tracked.run())
                && tracked.run().arrayId() == null) {
            points.add(tracked);
            if (points.size() > KEPT) {
                points.remove(0);
            }
        }
    }

    void remove(TrackedRun tracked) {
        points.remove(tracked);
    }

    boolean isFarLarger(RequestedSize request) {
        if (request.inputs() <= SMALLEST_MIB) {
            return largestInput >= 0 && request.inputs() > Math.max(TINY_MIB, SMALL_FAR_LARGER * largestInput);
        }
        return largestInput >= 0
                && request.inputs() > LARGER * largestInput
                && (request.inputs() > FAR_LARGER * largestInput || at(request) == null);
    }

    /** Null unless a request's input is larger than any seen. */
    @Nullable
    Outgrown outgrownBy(RequestedSize request) {
        if (request.tasks() > 1 || request.inputs() <= LARGER * Math.max(largestInput, SMALLEST_MIB)) {
            return null;
        }
        // Records from store version 2 have no digest of commands, and left directories out of their inputs.
        List<TrackedRun> sized = points.stream()
                .filter(point -> !point.version().code().hasOnlyText())
                .toList();
        if (sized.isEmpty()) {
            return null;
        }
        var inputs = sized.stream()
                .mapToDouble(point -> Math.max(point.request().inputs(), SMALLEST_MIB))
                .summaryStatistics();
        double atLargest = largestNeed(sized, input -> LARGER * Math.max(input, SMALLEST_MIB) >= inputs.getMax());
        double slope;
        if (inputs.getMax() > NARROWEST_RANGE * inputs.getMin()) {
            double atSmallest = largestNeed(sized, input -> input <= LARGER * inputs.getMin());
            slope = Math.max(0, atLargest - atSmallest) / (inputs.getMax() - inputs.getMin());
        } else if (resource == Resource.MEMORY) {
            slope = Math.min(atLargest / inputs.getMax(), MOST_MEMORY_PER_INPUT);
        } else {
            // Inputs that are only settings say nothing of the time that data takes.
            slope = inputs.getMax() > SMALLEST_MIB ? atLargest / inputs.getMax() : 0;
        }
        return new Outgrown(
                request.inputs(),
                sized.stream()
                        .mapToDouble(point -> point.request().inputs())
                        .max()
                        .orElse(0),
                sized.stream().map(TrackedRun::run).toList(),
                atLargest + slope * (request.inputs() - inputs.getMax()));
    }

    private double largestNeed(List<TrackedRun> runs, DoublePredicate hasInput) {
        return runs.stream()
                .filter(point -> hasInput.test(point.request().inputs()))
                .mapToDouble(this::need)
                .max()
                .orElse(0);
    }

    /** The need at a request's input, or null when need has not followed input. */
    @Nullable
    Scaled at(RequestedSize request) {
        if (!request.knowsInputs() || points.size() < FEWEST_POINTS) {
            return null;
        }
        double slope = slope();
        if (slope <= 0) {
            return null;
        }
        double least = points.stream().mapToDouble(this::need).min().orElse(0);
        double smallest = points.stream()
                .mapToDouble(point -> point.request().inputs())
                .min()
                .orElse(0);
        // Nothing shows how need falls below the smallest input seen.
        double input = Math.max(request.inputs(), smallest);
        double largest = least;
        double sum = 0;
        for (TrackedRun point : points) {
            double moved = Math.max(
                    least, need(point) + slope * (input - point.request().inputs()));
            largest = Math.max(largest, point.request().inputs() <= input ? Math.max(moved, need(point)) : moved);
            sum += moved;
        }
        return new Scaled(points.size(), largest, sum / points.size());
    }

    /** The least-squares slope, or 0 unless both input and need have varied, and together. */
    private double slope() {
        var inputs =
                points.stream().mapToDouble(point -> point.request().inputs()).summaryStatistics();
        var needs = points.stream().mapToDouble(this::need).summaryStatistics();
        if (inputs.getMax() <= NARROWEST_RANGE * inputs.getMin() || needs.getMax() < NARROWEST_RANGE * needs.getMin()) {
            return 0;
        }
        double together = 0;
        double inputSquares = 0;
        double needSquares = 0;
        for (TrackedRun point : points) {
            double input = point.request().inputs() - inputs.getAverage();
            double need = need(point) - needs.getAverage();
            together += input * need;
            inputSquares += input * input;
            needSquares += need * need;
        }
        return together >= LEAST_CORRELATION * Math.sqrt(inputSquares * needSquares) ? together / inputSquares : 0;
    }

    private double need(TrackedRun point) {
        return point.measurement(resource).amount();
    }
}
