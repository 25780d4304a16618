/** Reads a shell script without running it. Whatever depends on the run is marked as unknown. */
@NullMarked
package sadvise.script.shell;

import org.jspecify.annotations.NullMarked;
