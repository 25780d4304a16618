package sadvise.settings;

/** The unit of a bare number in an LSF script. Each is 1,024 of the one before. */
public enum LsfUnit {
    KB(10),
    MB(20),
    GB(30),
    TB(40);

    private final int shift;

    LsfUnit(int shift) {
        this.shift = shift;
    }

    public long bytes() {
        return 1L << shift;
    }
}
