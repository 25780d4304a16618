/** The Java end of the path from the shim: frames in, frames out. */
@NullMarked
package sadvise.bridge;

import org.jspecify.annotations.NullMarked;
