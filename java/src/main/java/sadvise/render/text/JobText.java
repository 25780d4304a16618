package sadvise.render.text;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.analysis.history.MinMedianMax;
import sadvise.analysis.job.ArraySpread;
import sadvise.analysis.job.JobEfficiency;
import sadvise.analysis.job.JobReview;
import sadvise.analysis.job.JobVerdict;
import sadvise.analysis.job.NextRunSuggestion;
import sadvise.analysis.job.PendingAnalysis;
import sadvise.analysis.job.ResourceUse;
import sadvise.analysis.job.ReviewedJob;
import sadvise.analysis.job.RunningUsage;
import sadvise.estimate.Resource;
import sadvise.history.Allocation;
import sadvise.history.Run;
import sadvise.history.RunState;
import sadvise.job.Durations;
import sadvise.job.Plural;
import sadvise.scheduler.slurm.text.SlurmValues;
import sadvise.system.terminal.Escapes;
import sadvise.system.terminal.TerminalStyle;

/** A review for a terminal. */
public final class JobText {
    private static final int LABEL = 10;
    private static final int BAR = 20;
    private static final int NARROW_BAR = 8;
    private static final int NARROW = 70;
    private static final int MAX_OUTLIERS = 8;
    private static final int MAX_NODES = 32;

    private final TerminalStyle style;
    private final StringBuilder text = new StringBuilder();

    private JobText(TerminalStyle style) {
        this.style = style;
    }

    public static String of(JobReview review, TerminalStyle style) {
        JobText page = new JobText(style);
        page.heading(review);
        page.figures(review);
        if (review.live() != null) {
            page.live(review.live(), review.job().run().allocation());
        }
        if (review.array() != null) {
            page.array(review.array());
        }
        if (review.pending() != null) {
            page.waiting(review.pending(), review.verdict());
        }
        page.advice(review);
        return page.text.toString();
    }

    private void heading(JobReview review) {
        ReviewedJob job = review.job();
        Run run = job.run();
        String where = job.isArray() || job.record().nodeList().isEmpty()
                ? ""
                : " on " + SlurmValues.excerpt(job.record().nodeList(), 40);
        text.append(style.heading((job.isArray() ? "Array " : "Job ") + job.id()
                + (run.name().isEmpty() ? "" : " (" + SlurmValues.excerpt(Escapes.text(run.name()), 100) + ")")
                + (run.user().isEmpty() ? "" : " of " + run.user()) + ": "
                + (job.state() == RunState.UNKNOWN ? "ended" : job.state()) + where
                + (run.partition().isEmpty() ? "" : " in " + run.partition())));
    }

    private void figures(JobReview review) {
        JobEfficiency used = review.efficiency();
        Run run = review.job().run();
        if (run.state() == RunState.PENDING) {
            row("asks", asked(run.allocation()));
        } else {
            figure("cpu", used.cpu());
            figure("memory", used.memory());
            figure("time", used.time());
            if (used.gpu() != null) {
                figure("gpu", used.gpu());
            }
        }
        if (review.failure() != null) {
            row("ended", review.failure().message());
        }
        row(
                "verdict",
                review.verdict().kind().label()
                        + (run.state() == RunState.RUNNING ? " so far: " : ": ")
                        + review.verdict().reason());
    }

    private static String asked(Allocation held) {
        return Stream.of(
                        held.nodes() > 0 ? Plural.of(held.nodes(), "node") : "",
                        held.cpus() > 0 ? Plural.of(held.cpus(), "CPU") : "",
                        held.gpus() > 0 ? Plural.of(held.gpus(), "GPU") : "",
                        held.memory() == null ? "" : held.memory() + " of memory",
                        held.time() == null ? "" : Durations.format(held.time()))
                .filter(part -> !part.isEmpty())
                .collect(Collectors.joining(", "));
    }

    private void figure(String label, ResourceUse figure) {
        if (figure.share() == null) {
            row(label, "unknown: " + figure.text());
        } else {
            barRow(label, LABEL, figure.share(), figure.text());
        }
    }

    private void barRow(String label, int indent, double share, String detail) {
        int width = style.width() < NARROW ? NARROW_BAR : BAR;
        int filled = (int) Math.round(Math.min(1, share) * width);
        String percent = String.format(Locale.ROOT, " %5.1f%%", 100 * share);
        int column = indent + width + 2 + percent.length() + 2;
        text.append(TextTable.padded("  " + Escapes.text(label), indent))
                .append('[')
                .append(style.green("#".repeat(filled)))
                .append(style.dim(".".repeat(width - filled)))
                .append(']')
                .append(percent);
        if (style.width() - column < 25) {
            text.append('\n').append(style.paragraph(detail, indent, indent));
        } else {
            text.append(style.paragraph(detail, column, column).substring(column - 2));
        }
    }

    private void live(RunningUsage live, Allocation held) {
        section("On each node, since its running steps began");
        List<RunningUsage.NodeUse> nodes = live.nodes().size() <= MAX_NODES
                ? live.nodes()
                : live.nodes().stream()
                        .sorted(Comparator.comparingDouble(RunningUsage.NodeUse::busyCpus))
                        .limit(MAX_NODES)
                        .toList();
        int indent = Math.max(
                LABEL,
                4 + nodes.stream().mapToInt(node -> node.node().length()).max().orElse(0));
        double cpus = Math.max(1, held.cpus() / (double) Math.max(1, held.nodes()));
        for (RunningUsage.NodeUse node : nodes) {
            barRow(
                    node.node(),
                    indent,
                    node.busyCpus() / cpus,
                    node.steps().isEmpty() && node.busyCpus() == 0
                            ? "nothing is running"
                            : String.format(
                                    Locale.ROOT,
                                    "%.2f of %s busy, %s of memory",
                                    node.busyCpus(),
                                    Plural.of(Math.round(cpus), "CPU"),
                                    node.memory()));
        }
        if (nodes.size() < live.nodes().size()) {
            note("These are the " + nodes.size() + " least busy of "
                    + live.nodes().size() + " nodes; --format json has all.");
        }
        if (live.estimated()) {
            note("sstat names only a step's most and least busy task, so the rest is spread evenly.");
        }
    }

    private void array(ArraySpread array) {
        section(Plural.of(array.tasks(), "task") + ": "
                + array.states().entrySet().stream()
                        .map(state -> state.getValue() + " " + state.getKey())
                        .collect(Collectors.joining(", ")));
        range("time", array.seconds(), Resource.TIME::format);
        range("memory", array.mebibytes(), Resource.MEMORY::format);
        range("cpu", array.cpuShare(), NumberText::exactPercent);
        array.outliers().stream()
                .limit(MAX_OUTLIERS)
                .forEach(outlier -> row("outlier", outlier.id() + ": " + outlier.why()));
        if (array.outliers().size() > MAX_OUTLIERS) {
            row("", "and " + (array.outliers().size() - MAX_OUTLIERS) + " more; --format json has all");
        }
    }

    private void range(String label, @Nullable MinMedianMax range, DoubleFunction<String> format) {
        if (range != null) {
            row(
                    label,
                    "least " + format.apply(range.min()) + ", median " + format.apply(range.median()) + ", most "
                            + format.apply(range.max()));
        }
    }

    private void waiting(PendingAnalysis waiting, JobVerdict verdict) {
        String code = waiting.code().isEmpty() ? "" : "Slurm's reason is " + waiting.code();
        if (verdict.kind() != JobVerdict.Kind.PENDING) {
            row("waiting", waiting.explanation());
        } else if (!code.isEmpty()) {
            row("", code);
        }
        if (waiting.waits() != null) {
            row("wait", GainText.ofQueued(waiting.waits()));
        }
        if (waiting.nodes() == null) {
            return;
        }
        String could = Plural.of(waiting.nodes(), "node") + " could take it";
        if (waiting.smallerRequests().isEmpty()) {
            row(
                    "nodes",
                    could
                            + (waiting.waitsForResources()
                                    ? ", and no smaller request that is known to be enough adds any; a shorter --time can fit a gap between other jobs"
                                    : ""));
            return;
        }
        row("nodes", could + "; if it can do with less:");
        for (PendingAnalysis.SmallerRequest request : waiting.smallerRequests()) {
            row("", AdviceText.options(request.changes()) + " opens " + (request.nodes() - waiting.nodes()) + " more");
            GainText.of(request.gain(), request.changes()).forEach(clause -> row("", clause));
        }
    }

    private void advice(JobReview review) {
        if (!review.findings().isEmpty()) {
            section(review.scale() == null ? "Advice on submitting it again" : "The full run on this cluster");
            text.append(new AdviceText(style).rows(review.findings(), false));
        }
        if (!review.next().isEmpty()) {
            section((review.scale() == null ? "Next run: " : "Full run: ")
                    + (review.changes().isEmpty() ? "no change" : AdviceText.options(review.changes())));
            for (NextRunSuggestion suggestion : review.next()) {
                row(
                        suggestion.topic().label(),
                        (suggestion.changes().isEmpty()
                                        ? review.scale() == null ? "keep: " : ""
                                        : AdviceText.options(suggestion.changes()) + ": ")
                                + suggestion.basis());
            }
        }
        review.notes().forEach(this::note);
    }

    private void section(String title) {
        text.append('\n').append(style.heading(title));
    }

    private void row(String label, String detail) {
        text.append(TextTable.labelled("  " + label, LABEL, detail, style));
    }

    private void note(String sentence) {
        text.append(style.aside(sentence));
    }
}
