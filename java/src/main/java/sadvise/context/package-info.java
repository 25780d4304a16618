/** Loads the cluster, the history and the settings that a decision needs. */
@NullMarked
package sadvise.context;

import org.jspecify.annotations.NullMarked;
