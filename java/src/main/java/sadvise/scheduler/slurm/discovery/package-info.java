/** Turns the output of scontrol, sinfo and sacctmgr into a cluster. */
@NullMarked
package sadvise.scheduler.slurm.discovery;

import org.jspecify.annotations.NullMarked;
