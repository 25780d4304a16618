package sadvise.notify;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import sadvise.engine.Advice;
import sadvise.engine.Decision;
import sadvise.job.ArrayRequest;
import sadvise.job.Change;
import sadvise.job.Digest;
import sadvise.job.Submission;
import sadvise.policy.LimitCondition;
import sadvise.policy.Ruling;
import sadvise.rule.Finding;
import sadvise.rule.JobOnCluster;
import sadvise.rule.Severity;
import sadvise.script.submit.WorkflowEngines;
import sadvise.script.workflow.WorkflowRun;
import sadvise.script.workflow.WorkflowStep;
import sadvise.settings.Setting;
import sadvise.store.NoticeTable;
import sadvise.system.Deadline;

/**
 * Chooses what to say of one submission, and where: on stderr where that is safe, and otherwise in the inbox.
 *
 * @param ticket the id of the submission's record, by which the inbox finds its job id
 * @param deadline for reading what the user has been told before
 */
public record Notifier(SubmitOrigin origin, String ticket, NoticeLog notices, Deadline deadline) {
    /** Similar submissions closer together than this are one loop. */
    private static final Duration LOOP_GAP = Duration.ofMinutes(5);
    /** Advice that has been shown in full this many times has been passed over. */
    private static final int TIMES_IN_FULL = 3;

    private static final Set<String> RAISE_RULES = Set.of("mem-oom", "mem-near-limit", "time-timeout");

    /**
     * The message for stderr. What may not be shown goes to the inbox instead, and the message is empty.
     *
     * @param onRecord whether a reason that the user gave has been stored
     */
    public List<MessagePart> tell(Decision decision, boolean onRecord) {
        boolean shown = origin.mayShow(decision.preferences()) || decision.stops();
        List<MessagePart> problems = problems(shown);
        List<MessagePart> parts = new ArrayList<>(shown ? problems : List.of());
        WorkflowStep step = WorkflowStep.of(submission(decision));
        String title = step == null ? origin.title() : step.engine().describe(step.name());
        if (!decision.stops() && step != null) {
            // A workflow's own output soon scrolls the message away, so the inbox has it in any case.
            postStep(step, decision, decision.applied())
                    .filter(run -> shown && !unlessRepeated(decision).isEmpty())
                    .ifPresent(parts::add);
        } else if (!decision.stops()) {
            parts.addAll(shown ? unlessRepeated(decision) : advice(decision, origin.scriptPath(), false));
        }
        // A job is never changed without a word, however often it is submitted.
        if (decision.asks() || (!decision.applied().isEmpty() && (shown || step == null))) {
            parts.add(new MessagePart.Changes(
                    title,
                    decision.requestOptions(),
                    decision.asks(),
                    !origin.script().isEmpty()));
        }
        decision.rulings().stream()
                .filter(ruling -> ruling.result() != Ruling.Result.OVERRIDDEN
                        && ruling.result().stops() == decision.stops())
                .forEach(ruling -> parts.add(MessagePart.LimitResult.of(ruling, title, origin.program(), onRecord)));
        if (shown) {
            return parts;
        }
        notices.post(Digest.of(problems.toString()), "", problems);
        notices.post(subject(decision), ticket, parts);
        return List.of();
    }

    /**
     * Puts advice that came after the job had gone in into the inbox, in place of what it outdates.
     *
     * @param earlier what was decided in time, if anything was
     */
    public void tellLate(@Nullable Decision earlier, Decision now) {
        WorkflowStep step = WorkflowStep.of(submission(now));
        if (step != null) {
            // The job has gone in as it was, whatever this decision would have applied.
            postStep(step, now, earlier == null ? List.of() : earlier.applied());
            return;
        }
        if (earlier != null
                && !origin.mayShow(earlier.preferences())
                && earlier.rulings().isEmpty()
                && earlier.applied().isEmpty()) {
            notices.withdraw(subject(earlier));
        }
        notices.post(subject(now), ticket, advice(now, origin.scriptPath(), false));
    }

    /** Puts the advice of a verdict that never reached the shim into the inbox, without the changes that were not made. */
    public void tellUndelivered(Decision decision) {
        if (!origin.mayShow(decision.preferences())) {
            notices.withdraw(subject(decision));
        }
        tellLate(null, decision);
    }

    /** Adds any advice on a step to the one entry of its workflow's run, and gives what was added. */
    private Optional<MessagePart.Workflow> postStep(WorkflowStep step, Decision decision, List<Change> applied) {
        WorkflowRun run = WorkflowRun.of(step.engine(), submission(decision));
        Optional<MessagePart.Workflow> news = StepAdvice.of(step, decision.advice(), findings(decision), applied)
                .map(advice -> new MessagePart.Workflow(step.engine(), run.directory(), List.of(advice)));
        news.ifPresent(part -> notices.postSteps(Digest.of(step.engine() + " " + run), ticket, part));
        return news;
    }

    private static Submission submission(Decision decision) {
        return decision.advice().jobOnCluster().submission();
    }

    /** Whether an engine wrote the script, and will write it anew. */
    private static boolean isGenerated(Submission job) {
        String path = job.signature().script();
        return WorkflowEngines.wrote("", path, Objects.requireNonNullElse(job.scriptText(), ""))
                || WorkflowEngines.isWorker("", path, "");
    }

    private List<MessagePart> unlessRepeated(Decision decision) {
        List<Finding> findings = decision.advice().findings();
        if (findings.isEmpty()
                || decision.asks()
                || origin.testOnly()
                || decision.preferences().get(Setting.REPEAT) == Setting.Repeat.ALWAYS) {
            return advice(decision, origin.script(), false);
        }
        Instant now = notices.now();
        Predicate<NoticeTable.Notice> newLoop =
                notice -> Duration.between(notice.at(), now).abs().compareTo(LOOP_GAP) > 0;
        Optional<NoticeTable.Notice> before =
                notices.notice(withRaises(subject(decision), findings), deadline, newLoop);
        if (before.isPresent() && !newLoop.test(before.get())) {
            return List.of();
        }
        boolean passedOver = before.isPresent()
                && before.get().times() >= TIMES_IN_FULL
                && decision.applied().isEmpty()
                && findings.stream().noneMatch(finding -> finding.severity() == Severity.ERROR);
        return advice(decision, origin.script(), passedOver);
    }

    private List<MessagePart> advice(Decision decision, String script, boolean reminder) {
        List<Finding> findings =
                findings(decision).stream().limit(Advice.MOST_AT_SUBMISSION).toList();
        boolean fixable = !decision.asks()
                && decision.applied().isEmpty()
                && isForTheScript(findings)
                && !isGenerated(submission(decision));
        return findings.isEmpty()
                ? List.of()
                : List.of(new MessagePart.Findings(origin.title(), fixable ? script : "", findings, reminder));
    }

    /** Whether editing the script would help. An option on the command line beats any directive. */
    private boolean isForTheScript(List<Finding> findings) {
        return findings.stream()
                .anyMatch(finding -> finding.hasEdit()
                        || finding.suggest().stream()
                                .anyMatch(change -> !origin.typedOptions()
                                        .contains(change.option().name())));
    }

    /** A finding that a limit has taken up is left to the limit's own message. */
    private static List<Finding> findings(Decision decision) {
        List<String> said = decision.rulings().stream()
                .filter(ruling -> ruling.result() == Ruling.Result.WARNED || ruling.result() == Ruling.Result.CAPPED)
                .flatMap(ruling -> ruling.violations().stream())
                .map(LimitCondition.Violation::message)
                .toList();
        return decision.advice().findings().stream()
                .filter(finding -> !said.contains(finding.message()))
                .toList();
    }

    /** Mistakes in settings, each told once on a terminal and once in the inbox. */
    private List<MessagePart> problems(boolean shown) {
        return origin.problems().stream()
                .limit(Advice.MOST_AT_SUBMISSION)
                .filter(problem -> notices.isNew(Digest.of(shown + problem + origin.configText()), deadline))
                .<MessagePart>map(problem -> new MessagePart.Note(problem, ""))
                .toList();
    }

    /** A new kill, or a new figure that the job is short of, is news however recently the same rule spoke. */
    private static String withRaises(String subject, List<Finding> findings) {
        StringBuilder raises = new StringBuilder();
        for (Finding finding : findings) {
            Finding.Basis basis = finding.basis();
            if (basis != null && RAISE_RULES.contains(finding.rule())) {
                raises.append(basis.latestKill()).append(finding.suggest());
            }
        }
        return raises.isEmpty() ? subject : Digest.of(subject + raises);
    }

    /** The same for the same advice on the same request, though the suggested values drift as runs end. */
    private static String subject(Decision decision) {
        JobOnCluster job = decision.advice().jobOnCluster();
        ArrayRequest array = job.request().array();
        StringBuilder subject = new StringBuilder(decision.family())
                .append(job.effective().memoryPerNode())
                .append(job.effective().time())
                .append(job.effective().cpus())
                .append(array == null ? "" : array.tasks())
                .append(decision.mode());
        decision.advice().findings().stream().map(Finding::rule).sorted().forEach(subject::append);
        decision.rulings()
                .forEach(ruling -> subject.append(ruling.limit().name()).append(ruling.result()));
        return Digest.of(subject.toString());
    }
}
