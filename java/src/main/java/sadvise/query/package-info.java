/** What the command line asks of the records, wherever they are kept: in the user's own store, or by the site's service. */
@NullMarked
package sadvise.query;

import org.jspecify.annotations.NullMarked;
