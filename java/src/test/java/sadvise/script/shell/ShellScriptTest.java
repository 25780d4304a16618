package sadvise.script.shell;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import sadvise.script.text.Span;

class ShellScriptTest {
    private static String commands(String text) {
        ShellScript script = ShellScript.read(text);
        assertThat(script.understood()).isTrue();
        return script.commands().stream()
                .filter(command -> !command.words().isEmpty())
                .map(command -> command.words().toString())
                .collect(Collectors.joining());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '~', quoteCharacter = '^', textBlock = """
            a 'b c' "d #e" f\\ g h#i # j ~ [a, b c, d #e, f g, h#i]
            a \\¶  b¶c ~ [a, b][c]
            a | b && c; d & e ~ [a][b][c][d][e]
            a 2>&1 >out <in b &>> log ~ [a, b]
            cat <<-'END' | b¶it's "¶END¶c ~ [cat][b][c]
            N=4; M=$((N * (2 + ${N}))); a $N "${M}g" '$N' $X ~ [a, 4, 24g, $N, ?]
            RUN="mpirun -n 2"; $RUN a "$RUN" ~ [mpirun, -n, 2, a, mpirun -n 2]
            N=1; if x; then N=2; fi; a $N ~ [x][a, ?]
            N=1; while x; do a $N; ((N++)); done ~ [x][a, ?]
            N=1; for N in 2 3; do a $N; done ~ [for, N, in, 2, 3][a, ?]
            N=1; N=2; a $N ${N:-3} ${M:-3} $((N/0)) ~ [a, 2, 2, ?, ?]
            N=1 a; b $N ~ [a][b, ?]
            a $(b "$(c)") `d` <(e) ~ [c][b, ?][d][e][a, ?, ?, <?]
            case $x in a|b) c;; (*) d;; esac; e ~ [c][d][e]
            f() { a; }; function g { b; }; f ~ [a][b][f]
            A=(x 'y)' z); [[ a < b && (c) ]] || d ${#A[@]} $# ~ [[[, a, b, c, ]]][d, ?, ?]
            setenv N 3; a $N > $'it\\'s' ~ [a, 3]
            """)
    void readsCommands(String text, String expected) {
        assertThat(commands(text.replace('¶', '\n'))).isEqualTo(expected);
    }

    @Test
    void knowsWhereANumberIsWritten() {
        String text = "T=16\nbwa --threads=\"$T\" '8'";
        List<ShellWord> words = ShellScript.read(text).commands().get(1).words();
        assertThat(words.get(1).sourceSpan(10, 12)).isEqualTo(new Span(2, 4));
        assertThat(words.get(2).spanForVariable()).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a 'b", "a \"b", "a $(b", "a `b", "a ${b", "#!/usr/bin/env python3\nprint(1)"})
    void saysWhenItDidNotUnderstand(String text) {
        assertThat(ShellScript.read(text).understood()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"$(", "(", "\"$(", "${", "a=(", "$(("})
    void deepNestingEndsTheReading(String opener) {
        assertThat(ShellScript.read(opener.repeat(50_000)).understood()).isFalse();
    }

    @Test
    void aVariableThatDoublesItselfBecomesUnknown() {
        assertThat(commands("A=xx\n" + "A=$A$A\n".repeat(13) + "b $A")).isEqualTo("[b, ??]");
    }

    @Test
    void aScriptOverTheLimitIsNotRead() {
        assertThat(ShellScript.read("a\n".repeat(ShellScript.MAX_LENGTH)).commands())
                .isEmpty();
    }
}
