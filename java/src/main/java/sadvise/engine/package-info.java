/** Decides on a job from its context, with no I/O, clock or threads. */
@NullMarked
package sadvise.engine;

import org.jspecify.annotations.NullMarked;
