package sadvise.analysis.history;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.estimate.Resource;
import sadvise.estimate.UserHistory;
import sadvise.estimate.evidence.BadCut;
import sadvise.history.ResourceAmounts;
import sadvise.history.SubmissionRecord;
import sadvise.job.Request;
import sadvise.job.Submission;
import sadvise.job.User;

/**
 * What became of advice that was really given. A series of similar submissions with the same advice counts once.
 *
 * @param applied sadvise set it on the job
 * @param followed the job's next different request moved at least halfway to an advised figure
 * @param ignored the job was submitted again without that
 * @param open the job has not been submitted since
 * @param kills the jobs that died of a cut that was advised or applied
 */
public record AdviceUptake(long applied, long followed, long ignored, long open, List<BadCut> kills) {
    public static final AdviceUptake NONE = new AdviceUptake(0, 0, 0, 0, List.of());

    /** Advice this soon after the same advice came in one loop, with no chance to follow it in between. */
    private static final Duration SAME_BATCH_WINDOW = Duration.ofMinutes(10);

    /** From one user's submission records, and the history that holds them. */
    public static AdviceUptake of(List<SubmissionRecord> records, UserHistory history, RunFilter filter) {
        Map<String, List<SubmissionRecord>> byFamily = new HashMap<>();
        records.stream()
                .filter(SubmissionRecord::isSubmission)
                .sorted(Comparator.comparing(SubmissionRecord::at))
                .forEach(record -> byFamily.computeIfAbsent(familyOf(record, history), key -> new ArrayList<>())
                        .add(record));
        Set<String> tickets = records.stream()
                .filter(filter::matches)
                .map(SubmissionRecord::ticket)
                .collect(Collectors.toSet());
        AdviceUptake sum = new AdviceUptake(
                0,
                0,
                0,
                0,
                history.badCuts().stream()
                        .filter(cut -> tickets.contains(cut.ticket()))
                        .toList());
        for (List<SubmissionRecord> family : byFamily.values()) {
            int first = 0;
            while (first < family.size()) {
                int next = first + 1;
                while (next < family.size() && repeats(family.get(next), family.get(first))) {
                    next++;
                }
                if (family.subList(first, next).stream().anyMatch(filter::matches)) {
                    sum = sum.plus(outcomeOf(
                            family.get(first), family.get(next - 1), next < family.size() ? family.get(next) : null));
                }
                first = next;
            }
        }
        return sum;
    }

    public long given() {
        return applied + followed + ignored + open;
    }

    public AdviceUptake plus(AdviceUptake other) {
        return new AdviceUptake(
                applied + other.applied,
                followed + other.followed,
                ignored + other.ignored,
                open + other.open,
                other.kills.isEmpty()
                        ? kills
                        : Stream.concat(kills.stream(), other.kills.stream()).toList());
    }

    private static AdviceUptake outcomeOf(
            SubmissionRecord first, SubmissionRecord last, @Nullable SubmissionRecord next) {
        if (first.advised().equals(ResourceAmounts.NONE)) {
            return NONE;
        }
        if (!first.applied().equals(ResourceAmounts.NONE)) {
            return new AdviceUptake(1, 0, 0, 0, List.of());
        }
        if (next != null && follows(next.asked(), first)) {
            return new AdviceUptake(0, 1, 0, 0, List.of());
        }
        boolean hadChance = (next != null ? next : last).at().isAfter(first.at().plus(SAME_BATCH_WINDOW));
        return new AdviceUptake(0, 0, hadChance ? 1 : 0, hadChance ? 0 : 1, List.of());
    }

    private static boolean repeats(SubmissionRecord later, SubmissionRecord first) {
        return later.asked().equals(first.asked())
                && later.advised().equals(first.advised())
                && later.applied().equals(first.applied());
    }

    private static boolean follows(ResourceAmounts next, SubmissionRecord advice) {
        return Stream.<ToDoubleFunction<ResourceAmounts>>of(
                        Resource.MEMORY::of, Resource.TIME::of, sizing -> Objects.requireNonNullElse(sizing.cpus(), 0))
                .anyMatch(figure -> {
                    double asked = figure.applyAsDouble(advice.asked());
                    double advised = figure.applyAsDouble(advice.advised());
                    double then = figure.applyAsDouble(next);
                    return advised > 0 && then > 0 && advised != asked && (then - asked) / (advised - asked) >= 0.5;
                });
    }

    public static String familyOf(SubmissionRecord record, UserHistory history) {
        Request named = Request.builder().name(record.name()).build();
        return history.familyOf(
                Submission.of(User.named(record.user()), record.at(), named).withSignature(record.signature()));
    }
}
