package escape

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLaTeX(t *testing.T) {
	for text, want := range map[string]string{
		"lost_ack":       `lost\_ack`,
		"% & # $ { }":    `\% \& \# \$ \{ \}`,
		`\input{/etc/x}`: `\textbackslash{}input\{/etc/x\}`,
		"~^^5c":          typewriter(126) + typewriter(94) + typewriter(94) + "5c",
		"[1pt]*":         `{[}1pt{]}{*}`,
		"<a|b>":          `\textless{}a\textbar{}b\textgreater{}`,
		"a--b":           `a-\kern0pt -b`,
		"a\n\nb\x00":     `a  b `,
		"Rodríguez":      `Rodríguez`,
		"日":              `\ifx\Umathchar\undefined(U+65E5)\else{}日\fi{}`,
		"−1":             `\ensuremath{-}1`,
		"!`":             `!\mbox{\usefont{OT1}{cmtt}{m}{n}\char18}`,
		"a  b":           `a \ b`,
	} {
		assert.Equal(t, want, LaTeX(text))
	}
}

func TestMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"role_phase_units":  "role_phase_units",
		"_a_ __b__ *c* `d`": "\\_a\\_ \\_\\_b\\_\\_ \\*c\\* \\`d\\`",
		`a|b\|c`:            `a\|b\\\|c`,
		"<script>&amp;":     "&lt;script&gt;&amp;amp;",
		"![x](y) ~~z~~ $1$": `\!\[x\](y) \~\~z\~\~ \$1\$`,
		"http://a www.b c@": `http\:\/\/a www\.b c\@`,
		"a\nb":              "a b",
	} {
		assert.Equal(t, want, Markdown(text))
	}
}

func TestShellWordSurvivesAShell(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("no sh")
	}
	for _, text := range []string{"durable/burst/none/101/loss=0.2", "it's $HOME `id` \"a\" \\ *", "", "~", "#a", "a b"} {
		printed, err := exec.Command("sh", "-c", "printf %s "+Shell(text)).Output()
		require.NoError(t, err)
		assert.Equal(t, text, string(printed))
	}
	assert.Equal(t, "durable/burst/none/101/loss=0.2", Shell("durable/burst/none/101/loss=0.2"))
}

func TestFileNameIsNeverAPath(t *testing.T) {
	for text, want := range map[string]string{"role_budget": "role_budget", "../../etc": "etc", `C:\A B`: "c-a-b", "..": "unnamed", "日本": "unnamed"} {
		assert.Equal(t, want, FileName(text))
	}
}
