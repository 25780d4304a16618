/** Asks Slurm's commands, or reads their saved output, for the job history and the cluster. */
@NullMarked
package sadvise.slurm;

import org.jspecify.annotations.NullMarked;
