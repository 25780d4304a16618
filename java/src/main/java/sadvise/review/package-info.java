/** Judges one job by what it used, and sizes its next run. It does no I/O. */
@NullMarked
package sadvise.review;

import org.jspecify.annotations.NullMarked;
