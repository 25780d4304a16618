/** The nodes, partitions and limits that a request is judged against. */
@NullMarked
package sadvise.cluster;

import org.jspecify.annotations.NullMarked;
