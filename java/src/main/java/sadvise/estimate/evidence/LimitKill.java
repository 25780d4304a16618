package sadvise.estimate.evidence;

import sadvise.history.Run;

/**
 * A similar run that died at a limit no lower than the one now asked for.
 *
 * @param limit what it had
 * @param repeats how often the job was sent to that limit again, with such a kill already known, and died again
 */
public record LimitKill(Run run, double limit, int repeats) {}
