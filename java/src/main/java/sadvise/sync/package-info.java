/** Copies accounting into the store. */
@NullMarked
package sadvise.sync;

import org.jspecify.annotations.NullMarked;
