/** The terminal that a command runs on. */
@NullMarked
package sadvise.system.terminal;

import org.jspecify.annotations.NullMarked;
