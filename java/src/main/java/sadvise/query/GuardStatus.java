package sadvise.query;

/** Whether each of the site's guards works. */
public record GuardStatus(State time, State memory) {
    public static final GuardStatus OFF = new GuardStatus(new State(false, ""), new State(false, ""));

    public boolean isFailing() {
        return !time.problem.isEmpty() || !memory.problem.isEmpty();
    }

    /**
     * One guard.
     *
     * @param on whether the site config asks for it
     * @param problem why it is not promised to users; empty when it is, or is off
     */
    public record State(boolean on, String problem) {
        public boolean works() {
            return on && problem.isEmpty();
        }

        public String describe() {
            return !on ? "off" : works() ? "works" : "does not work: " + problem;
        }
    }
}
