package sadvise.script.workflow;

/** What a workflow sets for a step. Amounts are MiB, minutes and CPUs. */
public enum StepResource {
    MEMORY,
    MEMORY_PER_CPU,
    TIME,
    CPUS
}
