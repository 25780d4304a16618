package sadvise.notify;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import sadvise.cluster.EffectiveRequest;
import sadvise.engine.Decision;
import sadvise.hook.ShimSubmission;
import sadvise.job.ArrayRequest;
import sadvise.job.Digest;
import sadvise.job.SlurmOption;
import sadvise.policy.LimitCondition;
import sadvise.policy.Ruling;
import sadvise.render.text.AdviceText;
import sadvise.render.text.RulingText;
import sadvise.rule.Finding;
import sadvise.rule.Severity;
import sadvise.settings.Preferences;
import sadvise.settings.Setting;
import sadvise.store.NoticeTable;
import sadvise.system.Deadline;
import sadvise.system.terminal.TerminalStyle;

/** Says what there is to say of one submission: on stderr where that is safe, and otherwise in the inbox. */
public final class Notifier {
    /** Like submissions closer together than this are one loop. */
    private static final Duration LOOP_GAP = Duration.ofMinutes(5);

    /** Advice that has been shown in full this many times has been passed over. */
    private static final int TIMES_IN_FULL = 3;

    private final ShimSubmission intake;
    private final NoticeLog told;
    private final Deadline deadline;
    private final boolean onRecord;

    /** A reason that the user gave is said to be on record only if {@code onRecord}. */
    public Notifier(ShimSubmission intake, NoticeLog told, Deadline deadline, boolean onRecord) {
        this.intake = intake;
        this.told = told;
        this.deadline = deadline;
        this.onRecord = onRecord;
    }

    /** Workflow tools merge the two streams and take a stray word for the job id, so a pipe gets nothing. */
    public static boolean mayShow(ShimSubmission intake, Preferences preferences) {
        return intake.call().terminal() || preferences.get(Setting.OUTPUT) == Setting.Output.ALWAYS;
    }

    /** The text for stderr. What may not be shown goes to the inbox instead, and the text is empty. */
    public String tell(Decision decision, List<String> siteProblems) {
        boolean shown = mayShow(intake, decision.preferences()) || decision.stops();
        TerminalStyle style = shown
                ? TerminalStyle.of(
                        intake.call().terminal(),
                        intake.call().columns(),
                        intake.call().environment())
                : TerminalStyle.UNWRAPPED;
        String problems = problems(siteProblems, shown, style);
        if (shown) {
            return problems
                    + (decision.stops() ? "" : unlessRepeated(decision, style) + changes(decision, style))
                    + rulings(decision, style);
        }
        told.post(Digest.of(problems), problems);
        told.post(
                subject(decision),
                advice(decision, style, fullPath()) + changes(decision, style) + rulings(decision, style));
        return "";
    }

    /** Whether telling it again would give the same text, and note nothing. */
    public boolean wouldRepeat(Decision decision, List<String> siteProblems) {
        boolean always = mayShow(intake, decision.preferences())
                && decision.preferences().get(Setting.REPEAT) == Setting.Repeat.ALWAYS;
        return (always || decision.advice().findings().isEmpty())
                && siteProblems.isEmpty()
                && intake.problems().isEmpty()
                && intake.profiles().problems().isEmpty();
    }

    /** Files advice that accounting brought after the job had gone in, in place of what it outdates. */
    public void tellLate(Decision then, Decision now) {
        if (!then.equals(now)
                && !mayShow(intake, then.preferences())
                && then.rulings().isEmpty()
                && then.applied().isEmpty()) {
            told.withdraw(subject(then));
        }
        told.post(subject(now), advice(now, TerminalStyle.UNWRAPPED, fullPath()));
    }

    private String unlessRepeated(Decision decision, TerminalStyle style) {
        List<Finding> findings = decision.advice().findings();
        if (findings.isEmpty()
                || decision.asks()
                || intake.isTestOnly()
                || decision.preferences().get(Setting.REPEAT) == Setting.Repeat.ALWAYS) {
            return advice(decision, style, intake.scriptAsTyped());
        }
        Instant now = told.now();
        Predicate<NoticeTable.Notice> newLoop =
                notice -> Duration.between(notice.at(), now).abs().compareTo(LOOP_GAP) > 0;
        Optional<NoticeTable.Notice> before = told.notice(subject(decision), deadline, newLoop);
        if (before.isPresent() && !newLoop.test(before.get())) {
            return "";
        }
        boolean passedOver = before.isPresent()
                && before.get().times() >= TIMES_IN_FULL
                && decision.applied().isEmpty()
                && findings.stream().noneMatch(finding -> finding.severity() == Severity.ERROR);
        return passedOver
                ? new AdviceText(style).reminder(intake.title(), foremost(decision))
                : advice(decision, style, intake.scriptAsTyped());
    }

    private String advice(Decision decision, TerminalStyle style, String script) {
        List<Finding> findings = foremost(decision);
        return findings.isEmpty()
                ? ""
                : new AdviceText(style)
                        .block(
                                intake.title(),
                                findings,
                                decision.asks() || !decision.applied().isEmpty() || !isForTheScript(findings)
                                        ? ""
                                        : script,
                                false);
    }

    /** Whether editing the script would help. An option on the command line beats any directive. */
    private boolean isForTheScript(List<Finding> findings) {
        List<String> typed = intake.parsed().command().options().stream()
                .map(SlurmOption::name)
                .toList();
        return findings.stream()
                .anyMatch(finding -> finding.hasEdit()
                        || finding.suggest().stream()
                                .anyMatch(change ->
                                        !typed.contains(change.option().name())));
    }

    /** The findings that are shown. One that a limit has taken up is left to the limit's own message. */
    private static List<Finding> foremost(Decision decision) {
        List<String> said = decision.rulings().stream()
                .filter(ruling -> ruling.result() == Ruling.Result.WARNED || ruling.result() == Ruling.Result.CAPPED)
                .flatMap(ruling -> ruling.violations().stream())
                .map(LimitCondition.Violation::message)
                .toList();
        return decision.advice().findings().stream()
                .filter(finding -> !said.contains(finding.message()))
                .limit(AdviceText.MOST_AT_SUBMISSION)
                .toList();
    }

    /** A job is never changed without a word, however often it is submitted. */
    private String changes(Decision decision, TerminalStyle style) {
        String options = decision.options().stream().map(SlurmOption::toString).collect(Collectors.joining(" "));
        if (decision.asks()) {
            return new AdviceText(style).line("applying would set " + options);
        }
        return decision.applied().isEmpty()
                ? ""
                : new AdviceText(style)
                        .line("submitting " + intake.title() + " with " + options
                                + (intake.scriptAsTyped().isEmpty() ? "" : "; the script is unchanged"));
    }

    private String rulings(Decision decision, TerminalStyle style) {
        return decision.rulings().stream()
                .filter(ruling -> ruling.result().stops() || !decision.stops())
                .map(ruling -> new RulingText(style)
                        .of(ruling, intake.title(), intake.parsed().command().program(), onRecord))
                .collect(Collectors.joining());
    }

    /** Mistakes in settings, each told once on a terminal and once in the inbox. */
    private String problems(List<String> siteProblems, boolean shown, TerminalStyle style) {
        if (!ShimSubmission.mayAdvise(intake.call(), intake.site(), intake.config())) {
            return "";
        }
        Stream<String> own =
                intake.problems().stream().map(problem -> problem + " (ignored; no job is changed until it is mended)");
        return Stream.of(siteProblems.stream(), own, intake.profiles().problems().stream())
                .flatMap(each -> each)
                .limit(AdviceText.MOST_AT_SUBMISSION)
                .filter(problem -> told.isNew(
                        Digest.of(shown + problem + intake.call().userConfig().text()), deadline))
                .map(new AdviceText(style)::line)
                .collect(Collectors.joining());
    }

    private String fullPath() {
        return intake.scriptAsTyped().isEmpty()
                ? ""
                : intake.parsed().command().scriptPath(intake.call().workDir()).orElse("");
    }

    /** The same for the same advice on the same request, though the suggested values drift as runs end. */
    private static String subject(Decision decision) {
        EffectiveRequest effective = decision.advice().jobOnCluster().effective();
        ArrayRequest array = decision.advice().jobOnCluster().request().array();
        StringBuilder subject = new StringBuilder(decision.family())
                .append(effective.memoryPerNode())
                .append(effective.time())
                .append(effective.cpus())
                .append(array == null ? "" : array.tasks())
                .append(decision.mode());
        decision.advice().findings().stream().map(Finding::rule).sorted().forEach(subject::append);
        decision.rulings()
                .forEach(ruling -> subject.append(ruling.limit().name()).append(ruling.result()));
        return Digest.of(subject.toString());
    }
}
