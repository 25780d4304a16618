/** Replays past submissions. */
@NullMarked
package sadvise.analysis.replay;

import org.jspecify.annotations.NullMarked;
