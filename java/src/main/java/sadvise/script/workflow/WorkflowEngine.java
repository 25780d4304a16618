package sadvise.script.workflow;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Locale;

/** The engines that are advised in their own terms. The inbox stores the constants' names. */
public enum WorkflowEngine {
    SNAKEMAKE7("Snakemake", "rule"),
    SNAKEMAKE8("Snakemake", "rule"),
    NEXTFLOW("Nextflow", "process"),
    SUBMITIT("submitit", "job"),
    DASK("Dask", "cluster");

    /** submitit has a job stopped 90 s before its limit, and Slurm may send that signal a minute early. */
    private static final int SUBMITIT_SIGNAL_MINUTES = 3;

    private final String title;
    private final String stepNoun;

    WorkflowEngine(String title, String stepNoun) {
        this.title = title;
        this.stepNoun = stepNoun;
    }

    public String title() {
        return title;
    }

    /** Such as "rule align". */
    public String describe(String step) {
        return stepNoun + " " + step;
    }

    /** Its name after {@code --export}. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean isSnakemake() {
        return this == SNAKEMAKE7 || this == SNAKEMAKE8;
    }

    /**
     * Whether its export sets a resource. Accounting does not show how many tasks share a submitit job's CPUs. A Dask
     * worker runs for as long as it is kept, and its CPUs decide how its memory is divided.
     */
    public boolean exports(StepResource resource) {
        return switch (resource) {
            case MEMORY -> true;
            case MEMORY_PER_CPU -> isSnakemake();
            case TIME -> this != DASK;
            case CPUS -> this != DASK && this != SUBMITIT;
        };
    }

    /** The limit that leaves a step so many minutes for its work. */
    public long limitFor(long minutes) {
        return this == SUBMITIT ? minutes + SUBMITIT_SIGNAL_MINUTES : minutes;
    }

    /** Such as {@code mem_mb=800}. */
    public String setting(StepResource resource, long amount) {
        return key(resource) + "=" + value(resource, amount);
    }

    public String key(StepResource resource) {
        return switch (resource) {
            case MEMORY -> pick("mem_mb", "memory", "mem_gb", "memory");
            case MEMORY_PER_CPU -> "mem_mb_per_cpu";
            case TIME -> pick("runtime", "time", "timeout_min", "walltime");
            case CPUS -> pick("threads", "cpus", "cpus_per_task", "cores");
        };
    }

    /** An amount as a literal of the engine's language. */
    public String value(StepResource resource, long amount) {
        String plain = Long.toString(amount);
        return switch (resource) {
            case MEMORY ->
                pick(
                        plain,
                        amount % 1024 == 0 ? amount / 1024 + ".GB" : amount + ".MB",
                        BigDecimal.valueOf(amount)
                                .divide(BigDecimal.valueOf(1024), 2, RoundingMode.UP)
                                .stripTrailingZeros()
                                .toPlainString(),
                        "\"" + (amount % 1024 == 0 ? amount / 1024 + "GiB" : amount + "MiB") + "\"");
            case TIME ->
                pick(
                        plain,
                        amount % 60 == 0 ? amount / 60 + ".h" : amount + ".min",
                        plain,
                        String.format(Locale.ROOT, "\"%02d:%02d:00\"", amount / 60, amount % 60));
            case MEMORY_PER_CPU, CPUS -> plain;
        };
    }

    private String pick(String snakemake, String nextflow, String submitit, String dask) {
        return switch (this) {
            case SNAKEMAKE7, SNAKEMAKE8 -> snakemake;
            case NEXTFLOW -> nextflow;
            case SUBMITIT -> submitit;
            case DASK -> dask;
        };
    }
}
