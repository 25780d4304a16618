/** Plans a test of a job on several counts of CPUs, and reports how its speed and cost changed. It does no I/O. */
@NullMarked
package sadvise.scaling;

import org.jspecify.annotations.NullMarked;
