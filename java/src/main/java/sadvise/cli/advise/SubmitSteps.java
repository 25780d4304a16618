package sadvise.cli.advise;

import java.util.List;
import java.util.Optional;
import sadvise.cli.Main;
import sadvise.cli.Subcommand;
import sadvise.context.CommandSession;
import sadvise.engine.FailureSummary;
import sadvise.job.InputException;
import sadvise.system.terminal.Terminal;

/** The steps that the launcher's submit script calls. Their arguments are sbatch's, so picocli must not see them. */
public final class SubmitSteps {
    private SubmitSteps() {}

    /** Runs a step and gives its exit code; empty when the arguments name none. */
    public static Optional<Integer> run(Terminal terminal, List<String> arguments) {
        String step = arguments.isEmpty() ? "" : arguments.get(0);
        try (CommandSession session = new CommandSession(terminal)) {
            if (step.equals("submit-plan") && arguments.size() >= 2) {
                terminal.out()
                        .println(new SubmitPlanCommand(session)
                                .plan(arguments.get(1).equals("stdin"), arguments.subList(2, arguments.size())));
                return Optional.of(Subcommand.OK);
            }
            if (step.equals("submit-await") && arguments.size() >= 4) {
                return Optional.of(new SubmitWaitCommand(session)
                        .await(
                                arguments.get(1).equals("stdin"),
                                arguments.get(2),
                                Integer.parseInt(arguments.get(3)),
                                arguments.subList(4, arguments.size())));
            }
            return step.equals("submit-help") ? Optional.of(Main.run(terminal, "submit", "--help")) : Optional.empty();
        } catch (InputException e) {
            terminal.note(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            if (terminal.errIsTerminal()) {
                terminal.note("a bug stopped the advice; please report it: " + FailureSummary.describe(e));
            }
        }
        return Optional.of(Subcommand.BAD_INPUT);
    }
}
