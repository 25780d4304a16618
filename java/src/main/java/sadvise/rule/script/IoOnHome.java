package sadvise.rule.script;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import sadvise.rule.FindingTopic;
import sadvise.script.option.GivenOption;
import sadvise.script.shell.ShellWord;
import sadvise.script.text.PosixPaths;
import sadvise.script.text.Words;

/** Heavy output to a file system that the site marks as slow. */
final class IoOnHome implements ScriptRule {
    private static final int LONGEST_PATH = 4096;

    private static final Pattern BULKY =
            Pattern.compile(".*\\.(?:sam|bam|cram|fastq|fq|h5|hdf5|nc|trr|xtc|dcd|zarr)(?:\\.gz)?");
    private static final Set<String> OUTPUT_FLAGS = Set.of(
            "-o",
            "-O",
            "--out",
            "--output",
            "--outdir",
            "--out-dir",
            "--output-dir",
            "--output_dir",
            "--outFileNamePrefix");

    @Override
    public String name() {
        return "io-on-home";
    }

    @Override
    public List<ScriptFinding> diagnose(ScriptRuleInputs context) {
        ScriptSettings settings = context.settings();
        if (settings.slowFileSystems().isEmpty() || settings.scratch().isEmpty()) {
            return List.of();
        }
        String start = context.option("chdir").map(GivenOption::value).orElse(".");
        String workDir = context.jobOnCluster().submission().workDir();
        String directory = PosixPaths.resolve(workDir, start);
        for (ProgramCall call : context.body().calls()) {
            if (call.program().equals("cd") || call.program().equals("pushd")) {
                directory = directoryAfter(call, directory, workDir);
                continue;
            }
            for (String output : heavyOutputs(call, settings.programs())) {
                String path = located(directory, output);
                Optional<String> slow = settings.slowFileSystems().stream()
                        .filter(root -> isOn(path, root))
                        .findFirst();
                if (slow.isPresent() && !isOn(path, settings.scratch())) {
                    String message = "heavy output goes to " + slow.get() + ", which is slow here; write it under "
                            + settings.scratch() + " and copy back what you keep";
                    return List.of(new ScriptFinding(warning(FindingTopic.DISK, message, 0.3)
                            .atLine(call.command().line())));
                }
            }
        }
        return List.of();
    }

    private static String directoryAfter(ProgramCall cd, String directory, String workDir) {
        if (cd.arguments().isEmpty()) {
            return "~";
        }
        ShellWord target = cd.arguments().get(0);
        if (target.raw().contains("SLURM_SUBMIT_DIR")) {
            return workDir;
        }
        return cd.command().nested() ? "" : located(directory, target.text());
    }

    private static List<String> heavyOutputs(ProgramCall call, KnownPrograms programs) {
        List<String> outputs = new ArrayList<>();
        call.command().outputs().stream()
                .map(ShellWord::text)
                .filter(path -> BULKY.matcher(path).matches())
                .forEach(outputs::add);
        String previous = "";
        for (ShellWord argument : call.arguments()) {
            int equals = argument.text().indexOf('=');
            String path = argument.text().substring(equals + 1);
            if (OUTPUT_FLAGS.contains(equals < 0 ? previous : argument.text().substring(0, equals))
                    && (BULKY.matcher(path).matches()
                            || (programs.is(KnownPrograms.Kind.WRITER, call.program())
                                    && !call.program().equals("samtools")))) {
                outputs.add(path);
            }
            previous = argument.text();
        }
        return outputs;
    }

    /** Empty when the place is unknown. */
    private static String located(String directory, String path) {
        if (path.startsWith("/") || path.startsWith("~")) {
            return PosixPaths.resolve("", path);
        }
        return directory.isEmpty()
                        || directory.length() > LONGEST_PATH
                        || path.isEmpty()
                        || path.charAt(0) == ShellWord.UNKNOWN
                ? ""
                : PosixPaths.resolve(directory, path);
    }

    /** The home directory is not known here, so it counts as on a file system that is named like one. */
    private static boolean isOn(String path, String root) {
        String plain = PosixPaths.resolve("", root);
        if (path.startsWith("~")) {
            return plain.equals("~")
                    || plain.equals("$HOME")
                    || Words.baseName(plain).startsWith("home")
                    || Words.baseName(plain).equals("users");
        }
        return !path.isEmpty() && (path + "/").startsWith(plain + "/");
    }
}
