/** Rules that compare a request with the cluster. */
@NullMarked
package sadvise.rule.cluster;

import org.jspecify.annotations.NullMarked;
