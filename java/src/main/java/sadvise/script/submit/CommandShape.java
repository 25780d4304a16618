package sadvise.script.submit;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.job.Digest;
import sadvise.script.text.Words;

/** The form of a command: its programs and flags, with every value left out. */
final class CommandShape {
    private static final Pattern OPERATOR = Pattern.compile("&&|\\|\\|?|;");
    private static final Pattern FLAG = Pattern.compile("--[A-Za-z][\\w.-]*|-[A-Za-z][A-Za-z_-]*");
    private static final Pattern SERIAL = Pattern.compile("[0-9a-f]{8,}|\\d{3,}(?:[-_.]\\d+)*|(?<=[-_.])\\d+");
    private static final Pattern LONG_SERIAL = Pattern.compile("[0-9a-f]{8,}|\\d{3,}(?:[-_.]\\d+)*");
    private static final Set<String> SOURCE_EXTENSIONS =
            Set.copyOf(Words.split("py R r Rmd jl pl sh bash jar m nf smk exe x ipynb rb js do sas"));
    private static final Pattern BEFORE_INLINE_CODE = Pattern.compile(
            "\\b(?:python[\\d.]*|perl|Rscript|R|julia|ruby|node|matlab)(?: -[\\w-]+){0,8}? -(?:[cer]|batch) ");
    /** Programs that run the next word. */
    private static final Set<String> WRAPPERS = Set.of(
            "srun", "mpirun", "mpiexec", "time", "env", "nice", "nohup", "exec", "timeout", "stdbuf", "bash", "sh",
            "zsh", "python", "python2", "python3", "Rscript", "perl", "julia", "do", "then");
    /** Programs that run some later word, after a verb and an image or environment. */
    private static final Set<String> CONTAINERS = Set.of("apptainer", "singularity", "conda", "mamba", "micromamba");
    /** Programs whose first argument chooses what they do. */
    private static final Set<String> WITH_SUBCOMMANDS = Set.of(
            "samtools",
            "bcftools",
            "bedtools",
            "bwa",
            "bwa-mem2",
            "gatk",
            "picard",
            "gmx",
            "gmx_mpi",
            "salmon",
            "kallisto",
            "cellranger",
            "diamond",
            "mmseqs",
            "qiime",
            "seqkit",
            "sambamba",
            "dorado",
            "macs2",
            "git",
            "make");

    /** Snakemake gives all of a run's jobs one name and one command, and tells them apart by {@code rule:wildcards}. */
    private static final Set<String> RULE_FLAGS = Set.of("--target-jobs", "--allowed-rules");

    private CommandShape() {}

    static String ofArguments(List<String> arguments) {
        List<String> parts = new ArrayList<>();
        arguments.forEach(word -> addArgument(parts, word));
        return Digest.of(String.join(" ", parts));
    }

    static boolean isSourceFile(String word) {
        int dot = word.lastIndexOf('.');
        return dot >= 0 && SOURCE_EXTENSIONS.contains(word.substring(dot + 1));
    }

    static boolean runsNextWord(String program) {
        return WRAPPERS.contains(program) || program.startsWith("python3.");
    }

    static String ofCommand(List<String> words) {
        List<String> parts = new ArrayList<>();
        String line = String.join(" ", words);
        Matcher inline = BEFORE_INLINE_CODE.matcher(line);
        if (inline.find()) {
            parts.add(line.substring(inline.end()));
        }
        for (String command : OPERATOR.split(line, -1)) {
            addCommand(parts, Words.split(command.replace('"', ' ').replace('\'', ' ')));
            parts.add(";");
        }
        return Digest.of(String.join(" ", parts));
    }

    private static void addCommand(List<String> parts, List<String> words) {
        boolean wantsProgram = true;
        int operandsToSkip = 0;
        String program = "";
        for (String word : words) {
            boolean value = word.startsWith("-") || word.contains("=") || Words.number(word) != null;
            if (!parts.isEmpty() && RULE_FLAGS.contains(parts.get(parts.size() - 1)) && !word.startsWith("-")) {
                parts.add(Words.before(word, ':'));
            } else if (wantsProgram && !value && operandsToSkip > 0) {
                operandsToSkip--;
                addArgument(parts, word);
            } else if (!value && (wantsProgram || (program.equals("java") && isSourceFile(word)))) {
                program = Words.baseName(word);
                parts.add(withoutSerials(program));
                operandsToSkip = CONTAINERS.contains(program) ? 2 : 0;
                wantsProgram = operandsToSkip > 0
                        || runsNextWord(program)
                        || WITH_SUBCOMMANDS.contains(program)
                        || program.startsWith("picard");
            } else {
                addArgument(parts, word);
            }
        }
    }

    /** {@code fig_1.py} and {@code fig_2.py} are two programs. */
    private static String withoutSerials(String program) {
        return (isSourceFile(program) ? LONG_SERIAL : SERIAL).matcher(program).replaceAll("#");
    }

    /** A run of values is one part, so that a wildcard may match any number of files. A source file is no mere value. */
    private static void addArgument(List<String> parts, String word) {
        Matcher flag = FLAG.matcher(word);
        boolean isFlag = flag.lookingAt();
        if (isFlag) {
            parts.add(flag.group());
        }
        if (isSourceFile(word)) {
            parts.add(withoutSerials(Words.baseName(word)));
        } else if ((!isFlag || flag.end() < word.length())
                && (parts.isEmpty() || !parts.get(parts.size() - 1).equals("*"))) {
            parts.add("*");
        }
    }
}
