/** Reads the TOML files of users and sites. */
@NullMarked
package sadvise.config;

import org.jspecify.annotations.NullMarked;
