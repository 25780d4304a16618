/** The rule that compares a request with colleagues' profiles. */
@NullMarked
package sadvise.rule.profile;

import org.jspecify.annotations.NullMarked;
