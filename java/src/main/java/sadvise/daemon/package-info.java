/** Starts and maintains the resident Java side of a host. */
@NullMarked
package sadvise.daemon;

import org.jspecify.annotations.NullMarked;
