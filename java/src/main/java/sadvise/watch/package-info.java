/** Tells owners of running jobs that waste what they hold, and of heavy work on a login node. */
@NullMarked
package sadvise.watch;

import org.jspecify.annotations.NullMarked;
