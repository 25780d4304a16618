/** Connections to SQLite and MariaDB, and the schema. */
@NullMarked
package sadvise.store.sql;

import org.jspecify.annotations.NullMarked;
