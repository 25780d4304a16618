package sadvise.cli;

import java.util.List;
import java.util.Optional;
import sadvise.advice.Faults;
import sadvise.job.InputException;

/** The steps that the launcher's submit script calls. Their arguments are sbatch's, so picocli must not see them. */
final class SubmitSteps {
    private SubmitSteps() {}

    /** Runs a step and gives its exit code; empty when the arguments name none. */
    static Optional<Integer> run(Terminal terminal, List<String> arguments) {
        String step = arguments.isEmpty() ? "" : arguments.get(0);
        try (Session session = new Session(terminal)) {
            if (step.equals("submit-plan") && arguments.size() >= 2) {
                terminal.out()
                        .println(new SubmitPlan(session)
                                .plan(arguments.get(1).equals("stdin"), arguments.subList(2, arguments.size())));
                return Optional.of(Subcommand.FINE);
            }
            if (step.equals("submit-await") && arguments.size() >= 4) {
                return Optional.of(new SubmitAwait(session)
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
                terminal.note("a bug stopped the advice; please report it: " + Faults.describe(e));
            }
        }
        return Optional.of(Subcommand.BAD_INPUT);
    }
}
