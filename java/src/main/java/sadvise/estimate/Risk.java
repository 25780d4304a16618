package sadvise.estimate;

/** The chance that a job needs more than an amount. */
final class Risk {
    private final Outlook outlook;
    private final double base;

    Risk(Outlook outlook) {
        this.outlook = outlook;
        Evidence near = outlook.near();
        base = -1
                - 0.4 * Math.log(near.weight())
                - 0.4 * Math.log(near.batches())
                + (near.running() > near.largest() ? 1 : 0)
                + (outlook.ledger().hasMeasured(outlook.ask()) ? -0.7 : 0)
                + (near.edited() ? 1 : 0)
                + 0.3
                        * Math.log(outlook.ledger()
                                        .sameForm(outlook.ask())
                                        .surprises
                                        .rate(0.1, 2)
                                / 0.1);
    }

    double above(double amount) {
        double odds = base
                - 0.7 * Math.min(2, Math.log(amount / outlook.near().floor()))
                - 1.5 * amount / outlook.asked()
                - 0.3 * Math.min(1.5, Math.log(amount / outlook.family()));
        return 1 / (1 + Math.exp(-odds));
    }
}
