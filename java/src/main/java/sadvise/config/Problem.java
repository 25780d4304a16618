package sadvise.config;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import sadvise.job.InputException;

/** A mistake in a config file. The line is 0 when it is not about one. */
public record Problem(String source, int line, String cause) {
    static InputException failure(List<Problem> problems) {
        return new InputException(problems.stream()
                .sorted(Comparator.comparingInt(Problem::line))
                .map(Problem::toString)
                .collect(Collectors.joining("\n")));
    }

    @Override
    public String toString() {
        return source + (line > 0 ? ":" + line : "") + ": " + cause;
    }
}
