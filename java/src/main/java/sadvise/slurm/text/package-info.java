/** The text that Slurm's commands print: lines, tables, sizes, times and host lists. */
@NullMarked
package sadvise.slurm.text;

import org.jspecify.annotations.NullMarked;
