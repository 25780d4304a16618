/** Gives a job its earlier request back when a cut that sadvise advised turns out too deep. */
@NullMarked
package sadvise.guard;

import org.jspecify.annotations.NullMarked;
