/** Reads PBS and LSF scripts by their own rules, and turns them into Slurm scripts. */
@NullMarked
package sadvise.foreign;

import org.jspecify.annotations.NullMarked;
