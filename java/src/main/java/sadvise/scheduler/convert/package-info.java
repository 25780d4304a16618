/** Reads a PBS or LSF script, and converts it for Slurm. */
@NullMarked
package sadvise.scheduler.convert;

import org.jspecify.annotations.NullMarked;
