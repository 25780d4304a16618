package sadvise.analysis.replay;

/** The sum of many runs' outcomes for one resource. Shares are from 0 to 1, and 0 where there is nothing to share. */
public record ReplayTotals(
        long jobs, double wasteBefore, double wasteAfter, long cut, long killed, long raised, long died, long warned) {
    public static final ReplayTotals NONE = new ReplayTotals(0, 0, 0, 0, 0, 0, 0, 0);

    public ReplayTotals plus(ReplayTotals other) {
        return new ReplayTotals(
                jobs + other.jobs,
                wasteBefore + other.wasteBefore,
                wasteAfter + other.wasteAfter,
                cut + other.cut,
                killed + other.killed,
                raised + other.raised,
                died + other.died,
                warned + other.warned);
    }

    /** The waste that advice removes, net of killed attempts and unused raises. */
    public double saved() {
        return wasteBefore - wasteAfter;
    }

    public double savedShare() {
        return wasteBefore == 0 ? 0 : saved() / wasteBefore;
    }

    /** Of the jobs that were cut. */
    public double killedShare() {
        return cut == 0 ? 0 : killed / (double) cut;
    }
}
