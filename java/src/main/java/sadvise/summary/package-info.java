/** Sums up what jobs asked for and used, by kind of job. It does no I/O. */
@NullMarked
package sadvise.summary;

import org.jspecify.annotations.NullMarked;
