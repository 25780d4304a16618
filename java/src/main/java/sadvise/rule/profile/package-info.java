/** Advice on a first run, from settings that a colleague has shared. */
@NullMarked
package sadvise.rule.profile;

import org.jspecify.annotations.NullMarked;
