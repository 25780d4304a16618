package sadvise.estimate;

import sadvise.history.Run;

/**
 * A similar run that died at a limit no lower than the one now asked for.
 *
 * @param limit what it had
 * @param repeats how many similar runs died at that limit after being submitted with such a death already known
 */
public record Kill(Run run, double limit, int repeats) {}
