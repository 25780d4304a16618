/** Handles a submission that the shim sends. */
@NullMarked
package sadvise.hook;

import org.jspecify.annotations.NullMarked;
