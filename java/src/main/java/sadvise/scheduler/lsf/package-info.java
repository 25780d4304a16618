/** The scripts and job reports of LSF. */
@NullMarked
package sadvise.scheduler.lsf;

import org.jspecify.annotations.NullMarked;
