/** A whole submission as sbatch reads it, and the part of it that may be stored. */
@NullMarked
package sadvise.script.submit;

import org.jspecify.annotations.NullMarked;
