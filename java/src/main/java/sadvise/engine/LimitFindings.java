package sadvise.engine;

import java.util.List;
import java.util.stream.Collectors;
import sadvise.policy.Ruling;
import sadvise.rule.Finding;
import sadvise.rule.RuleNames;
import sadvise.rule.Severity;

/** Rulings as findings, so that {@code check} can say what a site's limits would do. */
public final class LimitFindings {
    public static final String NAME = RuleNames.SITE_LIMIT;

    private LimitFindings() {}

    /** They suggest nothing themselves, as a limit's value need not agree with the advice; the message gives it. */
    public static List<Finding> of(List<Ruling> rulings) {
        return rulings.stream()
                .filter(ruling ->
                        ruling.result() != Ruling.Result.OVERRIDDEN && ruling.result() != Ruling.Result.JUSTIFIED)
                .map(ruling -> {
                    String effect = switch (ruling.result()) {
                        case CAPPED -> "would lower it";
                        case NEEDS_REASON -> "would ask for a reason";
                        case REFUSED -> "would refuse it";
                        default -> "warns of it";
                    };
                    String fixes = ruling.fixes().stream()
                            .map(change -> change.option().toString())
                            .collect(Collectors.joining(" "));
                    String message = ruling.summary() + "; the site's limit \""
                            + ruling.limit().name() + "\" " + effect
                            + (fixes.isEmpty() ? "" : ", and " + fixes + " would satisfy it");
                    return Finding.of(
                            NAME,
                            ruling.result().stops() ? Severity.ERROR : Severity.WARNING,
                            ruling.violations().get(0).topic(),
                            message,
                            1);
                })
                .toList();
    }
}
