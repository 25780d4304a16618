/** Finds the jobs that Slurm accepted over a site's limit with no ruling on record, and audits them. */
@NullMarked
package sadvise.audit;

import org.jspecify.annotations.NullMarked;
