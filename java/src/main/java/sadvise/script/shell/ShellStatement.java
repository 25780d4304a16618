package sadvise.script.shell;

import java.util.List;
import sadvise.script.text.Span;

/** A simple command as the parser finds it, before expansion. */
record ShellStatement(List<Span> words, List<Span> inputs, List<Span> outputs, boolean nested, int pipeline) {}
