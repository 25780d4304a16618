/** The user's, the site's and the cluster's TOML files. */
@NullMarked
package sadvise.config;

import org.jspecify.annotations.NullMarked;
