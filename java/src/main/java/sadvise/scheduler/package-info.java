/** Reads saved history of any scheduler. */
@NullMarked
package sadvise.scheduler;

import org.jspecify.annotations.NullMarked;
