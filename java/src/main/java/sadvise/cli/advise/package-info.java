/** The commands that advise on a submission. */
@NullMarked
package sadvise.cli.advise;

import org.jspecify.annotations.NullMarked;
