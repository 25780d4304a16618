/** Turns sacct's rows into runs. */
@NullMarked
package sadvise.scheduler.slurm.accounting;

import org.jspecify.annotations.NullMarked;
