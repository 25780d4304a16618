/** Turns sacct's rows into jobs, with their steps folded in. */
@NullMarked
package sadvise.slurm.accounting;

import org.jspecify.annotations.NullMarked;
