/** What the command line may ask of a store or of the site's service. */
@NullMarked
package sadvise.query;

import org.jspecify.annotations.NullMarked;
