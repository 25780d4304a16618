/** Reads what a job asks for from its script, environment and command line, as Slurm's own commands do. */
@NullMarked
package sadvise.script;

import org.jspecify.annotations.NullMarked;
