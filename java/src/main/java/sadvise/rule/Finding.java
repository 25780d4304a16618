package sadvise.rule;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import sadvise.job.Change;

/**
 * One thing worth telling the user.
 *
 * @param message what is wrong and the evidence, as one clause in lower case; it must quote no argument or script text
 *     that could be a secret, because it is stored in the inbox
 * @param suggest options to paste
 * @param cost from 0 to 1, for ranking: 1 is a job that will die or never start, otherwise about the share wasted
 * @param line the script's line that it is about, from 1
 * @param basis the history that it rests on
 * @param hasEdit whether {@code fix} has an edit to the text of the script for it
 * @param gain what following its own suggestion buys
 */
@RecordBuilder
public record Finding(
        String rule,
        Severity severity,
        FindingTopic topic,
        String message,
        List<Change> suggest,
        double cost,
        @Nullable Integer line,
        @Nullable Basis basis,
        boolean hasEdit,
        @Nullable Gain gain)
        implements FindingBuilder.With {

    /**
     * The runs behind a finding.
     *
     * @param runs how many were compared
     * @param held of {@code tried} earlier runs, how many advice like this would have held
     * @param steps each step from those runs to the suggested number, for {@code check --why}; worked out on demand
     * @param risk for a cut, the chance that it is too small
     * @param runsOf whose runs they are, when not only the job's own
     * @param latestKill the id of the last of them to be killed at a limit
     */
    public record Basis(
            int runs,
            int held,
            int tried,
            Supplier<List<String>> steps,
            @Nullable Double risk,
            @Nullable String runsOf,
            @Nullable String latestKill) {
        public Basis(int runs, int held, int tried, Supplier<List<String>> steps, @Nullable Double risk) {
            this(runs, held, tried, steps, risk, null, null);
        }

        public Basis(int runs, int held, int tried, Supplier<List<String>> steps) {
            this(runs, held, tried, steps, null);
        }

        public Basis from(@Nullable String whose, @Nullable String killedJob) {
            return new Basis(runs, held, tried, steps, risk, whose, killedJob);
        }
    }

    public Finding {
        suggest = List.copyOf(suggest);
    }

    public static Finding of(
            String rule, Severity severity, FindingTopic topic, String message, double cost, Change... suggest) {
        return new Finding(rule, severity, topic, message, List.of(suggest), cost, null, null, false, null);
    }

    public Finding atLine(int number) {
        return withLine(number);
    }

    public Finding basedOn(Basis runs) {
        return withBasis(runs);
    }

    public Finding suggesting(List<Change> changes) {
        return changes.equals(suggest) ? this : withSuggest(changes).withGain(null);
    }

    public Finding withoutLine() {
        return withLine(null);
    }

    public Finding withEdit() {
        return withHasEdit(true);
    }
}
