package sadvise.job;

/** How estimates weigh savings against the risk of a killed job. */
public enum Caution {
    LOW,
    NORMAL,
    HIGH,
    HIGHEST;

    /** One step safer, for changes that are applied without asking. */
    public Caution stricter() {
        return switch (this) {
            case LOW -> NORMAL;
            case NORMAL -> HIGH;
            case HIGH, HIGHEST -> HIGHEST;
        };
    }
}
