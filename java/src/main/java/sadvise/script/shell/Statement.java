package sadvise.script.shell;

import java.util.List;
import sadvise.script.Span;

/** A simple command as the parser finds it, before expansion. */
record Statement(List<Span> words, List<Span> inputs, List<Span> outputs, boolean nested, int pipeline) {}
