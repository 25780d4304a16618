package sadvise.job;

/** An option of sbatch, salloc or srun, by its long name. A flag's value is empty. */
public record SlurmOption(String name, String value) {
    @Override
    public String toString() {
        return "--" + name + (value.isEmpty() ? "" : "=" + value);
    }
}
