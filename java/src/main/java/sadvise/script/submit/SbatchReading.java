package sadvise.script.submit;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import sadvise.job.Request;
import sadvise.script.option.Directives;
import sadvise.script.option.ForeignDirectives;
import sadvise.script.option.GivenOption;
import sadvise.script.option.OptionOrigin;
import sadvise.script.option.OptionResolver;
import sadvise.script.option.OptionScanner;
import sadvise.script.option.OptionTable;
import sadvise.script.option.OptionToken;
import sadvise.script.option.ResolvedOptions;
import sadvise.script.option.SbatchEnvironment;
import sadvise.script.option.SbatchError;
import sadvise.script.option.SbatchError.Kind;
import sadvise.script.text.Words;

/**
 * What sbatch would make of a submission.
 *
 * @param components one for an ordinary job, and one for each part of a heterogeneous job
 * @param problems why sbatch would refuse it; the components then hold what could be read
 * @param versionDependentErrors what only some releases refuse; the components hold it as the others read it
 * @param directives every option of the {@code #SBATCH} lines in order, including those that are invalid or overridden
 */
public record SbatchReading(
        List<Component> components,
        List<SbatchError> problems,
        List<SbatchError> versionDependentErrors,
        List<GivenOption> directives) {
    /** Slurm's own limit. */
    private static final int MAX_COMPONENTS = 128;

    /** One component's request, and the options in force by their long names. */
    public record Component(Request request, Map<String, GivenOption> options) {
        public Component {
            options = Map.copyOf(options);
        }

        public Optional<GivenOption> option(String name) {
            return Optional.ofNullable(options.get(name));
        }
    }

    /**
     * Reads a submission, and never throws.
     *
     * @param scriptText null when there is no script or it is out of reach
     * @param scriptName gives the default job name; empty for standard input
     * @param arguments sbatch's own, without the program; the script and its arguments may follow the options
     */
    public static SbatchReading read(
            @Nullable String scriptText, String scriptName, List<String> arguments, Map<String, String> environment) {
        SubmitCommandLine.Scan line = SubmitCommandLine.Scan.of(OptionTable.SBATCH, arguments);
        boolean wrapped = line.components().stream().anyMatch(options -> has(options, "wrap"));
        String text = scriptText == null || wrapped ? "" : scriptText;
        Set<SbatchError> problems = new LinkedHashSet<>();
        if (scriptText != null && !wrapped) {
            problems.addAll(fileProblems(text));
        }
        List<List<GivenOption>> inScript = directives(text, problems);
        problems.addAll(line.problems());
        List<GivenOption> inEnvironment = SbatchEnvironment.read(environment);
        boolean ignoresForeign = Stream.of(inScript.get(0), line.components().get(0), inEnvironment)
                .anyMatch(options -> has(options, "ignore-pbs"));
        List<GivenOption> foreign = ignoresForeign ? List.of() : ForeignDirectives.read(text, problems);
        String name = wrapped ? "wrap" : scriptName.isEmpty() ? "sbatch" : Words.baseName(scriptName);
        int count = Math.max(inScript.size(), line.components().size());
        if (count > MAX_COMPONENTS) {
            problems.add(
                    scriptError(Kind.CONFLICT, "a heterogeneous job has at most " + MAX_COMPONENTS + " components"));
        }
        List<Component> components = new ArrayList<>();
        Set<SbatchError> versionDependentErrors = new LinkedHashSet<>();
        for (int i = 0; i < Math.min(count, MAX_COMPONENTS); i++) {
            OptionResolver resolver = new OptionResolver(
                    i == 0 ? List.of() : components.get(i - 1).options().values(), problems, versionDependentErrors);
            if (i < inScript.size()) {
                inScript.get(i).forEach(resolver::apply);
            }
            foreign.forEach(resolver::apply);
            inEnvironment.forEach(resolver::apply);
            // The command line's last part also serves the script's remaining components.
            line.components().get(Math.min(i, line.components().size() - 1)).forEach(resolver::apply);
            components.add(component(resolver.finish(), name));
        }
        if (count > 1) {
            components.stream()
                    .flatMap(component -> component.option("array").stream())
                    .findFirst()
                    .ifPresent(array -> problems.add(new SbatchError(
                            Kind.CONFLICT, "a heterogeneous job cannot be an array", "array", array.origin())));
        }
        return new SbatchReading(
                List.copyOf(components),
                List.copyOf(problems),
                List.copyOf(versionDependentErrors),
                inScript.stream().flatMap(List::stream).toList());
    }

    /** Reads a script that is submitted with no options and no environment. */
    public static SbatchReading ofScript(String text) {
        return read(text, "", List.of(), Map.of());
    }

    private static Component component(Map<String, GivenOption> options, String defaultName) {
        Request request = ResolvedOptions.toRequest(
                options.values().stream().map(GivenOption::option).toList());
        return new Component(
                request.name().isEmpty() ? request.toBuilder().name(defaultName).build() : request, options);
    }

    private static List<List<GivenOption>> directives(String text, Set<SbatchError> problems) {
        Directives directives = Directives.read(text, OptionOrigin.Dialect.SBATCH);
        problems.addAll(directives.problems());
        List<List<GivenOption>> components = new ArrayList<>();
        for (List<OptionToken> tokens : directives.components()) {
            OptionScanner scanner = new OptionScanner(OptionTable.SBATCH, tokens);
            scanner.scanAll();
            problems.addAll(scanner.problems());
            components.add(scanner.options());
        }
        return components;
    }

    private static List<SbatchError> fileProblems(String text) {
        if (text.isBlank()) {
            return List.of(scriptError(Kind.EMPTY, "the script is empty"));
        }
        List<SbatchError> problems = new ArrayList<>();
        if (text.startsWith("\ufeff")) {
            problems.add(scriptError(Kind.BYTE_ORDER_MARK, "the script starts with a byte order mark"));
        }
        if (!text.startsWith("#!") && !text.startsWith("\ufeff#!")) {
            problems.add(scriptError(Kind.NO_SHEBANG, "the first line does not start with #! and an interpreter"));
        }
        if (text.indexOf('\0') >= 0) {
            problems.add(scriptError(Kind.NUL, "the script holds a NUL character"));
        }
        if (text.contains("\r\n")) {
            problems.add(scriptError(Kind.CRLF, "the script has DOS line ends (CRLF)"));
        }
        return problems;
    }

    private static boolean has(List<GivenOption> options, String name) {
        return options.stream().anyMatch(option -> option.name().equals(name));
    }

    private static SbatchError scriptError(Kind kind, String cause) {
        return new SbatchError(kind, cause, "", null);
    }
}
