/** Runs Slurm's commands, and reads their live or saved output. */
@NullMarked
package sadvise.scheduler.slurm;

import org.jspecify.annotations.NullMarked;
