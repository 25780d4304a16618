/** Reads the commands of a shell script without running it. */
@NullMarked
package sadvise.script.shell;

import org.jspecify.annotations.NullMarked;
