/** The commands that set sadvise up for a user. */
@NullMarked
package sadvise.cli.setup;

import org.jspecify.annotations.NullMarked;
