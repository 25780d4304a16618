/** Rules that need only the request and the cluster. */
@NullMarked
package sadvise.rule.cluster;

import org.jspecify.annotations.NullMarked;
