/** The tables and values that Slurm's commands print. */
@NullMarked
package sadvise.scheduler.slurm.text;

import org.jspecify.annotations.NullMarked;
