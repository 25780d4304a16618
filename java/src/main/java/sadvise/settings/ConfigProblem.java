package sadvise.settings;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import sadvise.job.InputException;

/** A mistake in a config file. The line is 0 when it is not about one. */
public record ConfigProblem(String source, int line, String cause) {
    public static InputException failure(List<ConfigProblem> problems) {
        return new InputException(problems.stream()
                .sorted(Comparator.comparingInt(ConfigProblem::line))
                .map(ConfigProblem::toString)
                .collect(Collectors.joining("\n")));
    }

    @Override
    public String toString() {
        return source + (line > 0 ? ":" + line : "") + ": " + cause;
    }
}
