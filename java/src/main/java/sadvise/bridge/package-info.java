/** The messages between the C shim, the C host and Java. */
@NullMarked
package sadvise.bridge;

import org.jspecify.annotations.NullMarked;
