/** The options of sbatch, salloc and srun. */
@NullMarked
package sadvise.script.option;

import org.jspecify.annotations.NullMarked;
