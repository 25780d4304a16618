/** What a job asks for, in Slurm's units. */
@NullMarked
package sadvise.job;

import org.jspecify.annotations.NullMarked;
