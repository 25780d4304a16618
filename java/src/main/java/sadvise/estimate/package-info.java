/** What one user's earlier runs say about the job at hand: which runs are alike, what it will need, and at what risk. */
@NullMarked
package sadvise.estimate;

import org.jspecify.annotations.NullMarked;
