/** The commands that look back over jobs. */
@NullMarked
package sadvise.cli.analyze;

import org.jspecify.annotations.NullMarked;
