package sadvise.doctor;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import sadvise.job.InputException;
import sadvise.query.GuardStatus;
import sadvise.query.HostQueries;
import sadvise.query.HostStatus;

/** Whether the guards that the site has turned on work. */
final class GuardCheck {
    private GuardCheck() {}

    static List<CheckResult> run(Doctor.StoreAccess service, Path installRoot) {
        GuardStatus guard;
        try {
            HostStatus status = service.ask(new HostQueries.StatusQuery()).status();
            guard = status == null ? GuardStatus.OFF : status.guard();
        } catch (InputException reportedByTheStoreCheck) {
            return List.of();
        }
        if (!guard.time().on() && !guard.memory().on()) {
            return List.of(CheckResult.note(
                    CheckResult.Part.GUARD, "off; [guard] in the site config can undo a cut that turns out too deep"));
        }
        return List.of(result("time", guard.time(), installRoot), result("memory", guard.memory(), installRoot));
    }

    private static CheckResult result(String resource, GuardStatus.State state, Path installRoot) {
        String text = "the " + resource + " guard " + (state.on() ? "" : "is ") + state.describe();
        if (state.problem().isEmpty()) {
            return state.on()
                    ? CheckResult.ok(CheckResult.Part.GUARD, text)
                    : CheckResult.note(CheckResult.Part.GUARD, text);
        }
        String remedy = state.problem().toLowerCase(Locale.ROOT).contains("epilog")
                ? "Set EpilogSlurmctld=" + installRoot.resolve("lib/sadvise/sadvise-epilog")
                        + ", run the service on the controller's host too, and let any job end."
                : "Until that is fixed, no cut is offered as guarded. The service tries again every 20 seconds.";
        return CheckResult.warning(CheckResult.Part.GUARD, text, remedy);
    }
}
