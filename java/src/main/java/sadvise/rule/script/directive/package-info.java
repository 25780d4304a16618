/** Rules about directive lines. */
@NullMarked
package sadvise.rule.script.directive;

import org.jspecify.annotations.NullMarked;
