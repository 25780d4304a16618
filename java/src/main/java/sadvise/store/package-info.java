/** The database: a cache of accounting, and the records that cannot be rebuilt. */
@NullMarked
package sadvise.store;

import org.jspecify.annotations.NullMarked;
