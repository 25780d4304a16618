/** The database's tables, and the thread that reads and writes them. */
@NullMarked
package sadvise.store;

import org.jspecify.annotations.NullMarked;
