/** The {@code sadvise} command. */
@NullMarked
package sadvise.cli;

import org.jspecify.annotations.NullMarked;
