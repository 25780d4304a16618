/** Reads, samples and changes the jobs that the controller holds, with an Operator's rights. */
@NullMarked
package sadvise.scheduler.slurm.control;

import org.jspecify.annotations.NullMarked;
