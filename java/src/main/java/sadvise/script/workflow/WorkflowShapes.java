package sadvise.script.workflow;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import sadvise.job.CommandSignature;
import sadvise.job.Digest;
import sadvise.script.text.Words;

/**
 * Where only a job's commands show its engine or its step, its signature's shape holds them in place of a digest:
 * {@code snakemake8 RULE DIGEST_OF_DIRECTORY}, or {@code dask}. No argument or wildcard is kept.
 */
public final class WorkflowShapes {
    static final String DASK = "dask";
    static final Pattern SNAKEMAKE = Pattern.compile("snakemake([78]) (\\S+) (\\S+)");

    /** Python's name for a temporary file, which is all that dask-jobqueue calls its script. */
    static final Pattern TEMPORARY_SCRIPT = Pattern.compile("tmp[a-z0-9_]{8}\\.sh");

    private static final String SNAKEMAKE_SCRIPTS = "/.snakemake/tmp.";
    private static final Pattern TARGET_JOB = Pattern.compile("['\"]?([\\p{L}_][\\p{L}\\p{N}_]{0,199}):.*");

    /** Options that Snakemake gives its jobs from version 8 on. */
    private static final List<String> SINCE_8 = List.of("--target-files-omit-workdir-adjustment", "--executor");

    private WorkflowShapes() {}

    /** The shape of a command by which Snakemake runs one job. A group of jobs has none, as its request is a sum. */
    public static Optional<String> ofCommand(List<String> words, String directory) {
        int flag = words.indexOf("--target-jobs");
        if (flag < 0 || !words.subList(0, flag).contains("snakemake") || isGroup(words)) {
            return Optional.empty();
        }
        List<String> rules = words.stream()
                .skip(flag + 1L)
                .takeWhile(word -> !word.startsWith("--"))
                .map(TARGET_JOB::matcher)
                .filter(Matcher::matches)
                .map(target -> target.group(1))
                .toList();
        WorkflowEngine engine =
                SINCE_8.stream().anyMatch(words::contains) ? WorkflowEngine.SNAKEMAKE8 : WorkflowEngine.SNAKEMAKE7;
        return rules.size() == 1
                ? Optional.of(engine.word() + " " + rules.get(0) + " " + Digest.of(directory))
                : Optional.empty();
    }

    private static boolean isGroup(List<String> words) {
        int id = words.indexOf("--local-groupid") + 1;
        return id > 0 && id < words.size() && !words.get(id).contains("local");
    }

    /** A submission's signature, with what the text of its script adds. */
    public static CommandSignature withScript(CommandSignature signature, String text) {
        String script = signature.script();
        String directory = snakemakeDirectory(script);
        Optional<String> shape = !directory.isEmpty()
                ? ofCommand(Words.split(text), directory)
                : Optional.of(DASK).filter(dask -> isDaskWorker(script, text));
        return shape.map(known -> new CommandSignature(script, known, signature.lineDigest()))
                .orElse(signature);
    }

    /** Whether dask-jobqueue wrote this script. */
    public static boolean isDaskWorker(String scriptPath, String text) {
        return TEMPORARY_SCRIPT.matcher(Words.baseName(scriptPath)).matches()
                && (text.contains("distributed.cli.dask_") || text.contains("dask_cuda.cli"));
    }

    /** The directory of the workflow that Snakemake wrote a script for; empty for any other path. */
    static String snakemakeDirectory(String script) {
        return script.substring(0, Math.max(0, script.lastIndexOf(SNAKEMAKE_SCRIPTS)));
    }
}
