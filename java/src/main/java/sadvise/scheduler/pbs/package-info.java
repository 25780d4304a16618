/** The scripts and accounting logs of PBS Pro, OpenPBS and Torque. */
@NullMarked
package sadvise.scheduler.pbs;

import org.jspecify.annotations.NullMarked;
