/** The entry points other than the command line. */
@NullMarked
package sadvise.main;

import org.jspecify.annotations.NullMarked;
