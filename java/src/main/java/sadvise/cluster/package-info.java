/** Nodes, partitions and limits, and what a request comes to under their defaults. */
@NullMarked
package sadvise.cluster;

import org.jspecify.annotations.NullMarked;
