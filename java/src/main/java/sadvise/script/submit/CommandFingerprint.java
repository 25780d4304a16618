package sadvise.script.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import sadvise.job.CodeDigest;
import sadvise.job.CommandSignature;
import sadvise.job.Digest;
import sadvise.script.shell.ShellCommand;
import sadvise.script.shell.ShellScript;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.PosixPaths;
import sadvise.script.text.Words;

/**
 * A digest of the work that a job does: its programs, source files, inline code and settings. Data files, sample ids and
 * seeds are left out, so that scripts that were generated for each sample have the same one.
 */
final class CommandFingerprint {
    /** Commands that do none of a job's work. */
    private static final Set<String> HOUSEKEEPING =
            Set.of("echo", "printf", "date", "hostname", "pwd", "mkdir", "ls", "set", "nvidia-smi", "touch");

    private static final Set<String> SETTINGS_EXTENSIONS =
            Set.of("yaml", "yml", "json", "toml", "cfg", "conf", "ini", "in", "inp", "mdp", "nml");
    private static final Pattern SAMPLE_ID = Pattern.compile(
            "(?<![A-Za-z\\d])(?:[A-Z]+\\d+|(?i:sample|subject|run|rep|chr|part|chunk)[-_]?\\d+|\\d{4}-\\d\\d-\\d\\d)(?![A-Za-z\\d])");

    /** The flags and variables whose values say which sample is meant, or where its results go. */
    private static final Pattern NAMES_A_SAMPLE = Pattern.compile("(?i)sample|subject|seed|prefix|^-o$|^-*out");

    /** Such as {@code eval "$(conda shell.bash hook)"}. */
    private static final Pattern SETUP = Pattern.compile("conda|mamba|module|lmod|spack|pixi|env|init|hook");

    private static final Pattern ALL_ARGUMENTS = Pattern.compile("\"?\\$\\{?[@*]}?\"?");

    private final List<String> parts = new ArrayList<>();
    private final List<String> arguments;
    private final boolean withValues;
    private String directory;
    private boolean hidden;

    private CommandFingerprint(List<String> arguments, String jobDir, boolean withValues) {
        this.arguments = arguments;
        this.directory = jobDir;
        this.withValues = withValues;
    }

    /** @param script the text, read with the arguments */
    static String ofScript(String text, ShellScript script, List<String> arguments, String jobDir) {
        CommandFingerprint fingerprint = new CommandFingerprint(arguments, jobDir, true);
        if (!script.understood()) {
            fingerprint.parts.add(ScriptBody.digest(text));
        }
        return fingerprint.digest(text, script);
    }

    /** The values on a command line do not count, just as those of a script's arguments do not. */
    static String ofCommandLine(String text, String jobDir) {
        return new CommandFingerprint(List.of(), jobDir, false).digest(text, ShellScript.read(text));
    }

    /** Of the words that may say how much work there is. Files of data do not count, since they are sized. */
    static String ofValues(List<String> words) {
        List<String> values = new ArrayList<>();
        String previous = "";
        for (String word : words) {
            String value = word.contains("/") && !isSettingsFile(word) ? "*" : value(previous, word);
            if (!value.equals("*")) {
                values.add(value);
            }
            previous = word.startsWith("-") && !word.contains("=") ? word : "";
        }
        Map<Boolean, String> byDigits = values.stream()
                .collect(Collectors.partitioningBy(
                        value -> Words.anyChar(value, Character::isDigit), Collectors.joining(" ")));
        return values.isEmpty()
                ? CommandSignature.NO_VALUES
                : Digest.of(byDigits.getOrDefault(true, "")) + ":" + Digest.of(byDigits.getOrDefault(false, ""));
    }

    static boolean isSettingsFile(String word) {
        int dot = word.lastIndexOf('.');
        return dot >= 0 && SETTINGS_EXTENSIONS.contains(word.substring(dot + 1));
    }

    private String digest(String text, ShellScript script) {
        script.commands().forEach(this::add);
        script.hereDocuments().forEach(body -> parts.add(withoutSampleIds(body.of(text))));
        return hidden ? CodeDigest.HIDDEN : Digest.of(String.join("\n", parts));
    }

    private void add(ShellCommand command) {
        List<ShellWord> words = command.words();
        if (command.program().equals("cd")) {
            ShellWord target = words.get(words.size() - 1);
            directory = target.isKnown() ? PosixPaths.resolve(directory, target.text()) : directory;
        }
        if (command.program().equals("cd") || HOUSEKEEPING.contains(command.program())) {
            return;
        }
        if (withValues) {
            command.assignments().forEach(set -> parts.add(set.name() + "=" + value(set.name(), set.value())));
        }
        boolean wantsProgram = true;
        String previous = "";
        for (int i = 0; i < words.size(); i++) {
            ShellWord word = words.get(i);
            String text = word.text();
            boolean isUnknown = text.equals(String.valueOf(ShellWord.UNKNOWN));
            boolean isProgram = wantsProgram && !text.startsWith("-") && Words.number(text) == null;
            if (isProgram && ALL_ARGUMENTS.matcher(word.raw()).matches()) {
                parts.add(CommandShape.ofCommand(arguments));
            } else if (isProgram && isUnknown) {
                // What follows a variable such as $PYTHON still shows the work.
                hidden |= i == words.size() - 1 && !SETUP.matcher(word.raw()).find();
                parts.add(word.raw());
            } else if (CommandShape.isSourceFile(text) || (isProgram && text.startsWith("."))) {
                parts.add(PosixPaths.resolve(directory, text));
            } else if (isProgram) {
                // fix adds srun where it is missing.
                parts.addAll(text.equals("srun") ? List.of() : List.of(text));
            } else if (withValues) {
                parts.add(value(previous, word));
            }
            wantsProgram = isProgram
                    ? CommandShape.runsNextWord(Words.baseName(text)) || text.equals("eval") || isUnknown
                    : wantsProgram;
            previous = text.startsWith("-") && !text.contains("=") ? text : "";
        }
    }

    private static String value(String flag, ShellWord word) {
        // A variable counts where it is assigned, and a script's argument not at all.
        return value(flag, word.raw().contains("$") ? word.raw() : word.text());
    }

    private static String value(String flag, String text) {
        if (Words.anyChar(text, Character::isWhitespace)) {
            return withoutSampleIds(text);
        }
        int equals = text.indexOf('=');
        String name = equals < 0 ? flag : text.substring(0, equals);
        boolean isData = InputPaths.hasExtension(text)
                && !text.contains("(")
                && !CommandShape.isSourceFile(text)
                && !isSettingsFile(text);
        return isData || NAMES_A_SAMPLE.matcher(name).find()
                ? text.substring(0, equals + 1) + "*"
                : withoutSampleIds(text);
    }

    private static String withoutSampleIds(String text) {
        return SAMPLE_ID.matcher(text).replaceAll("#");
    }
}
