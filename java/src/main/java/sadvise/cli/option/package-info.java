/** Options that several commands share. */
@NullMarked
package sadvise.cli.option;

import org.jspecify.annotations.NullMarked;
