//go:build unix

package main

import "testing"

func TestAddUsualImports(t *testing.T) {
	for _, c := range []struct{ name, body, added string }{
		{"once each", "func main() { plots.A(rand.N(2)); plots.B() }", `; import "github.com/optlab-go/optlab/pkg/plots"; import "math/rand/v2"`},
		{"the cell's own choice", "import \"math/rand\"\nvar x = rand.Intn(2)", ""},
		{"already there", "import \"math/rand/v2\"\nvar x = rand.N(2)", ""},
		{"under that name", "import check \"errors\"\nvar x = check.New(``)", ""},
		{"a declaration", "func main() { check() }\nfunc check() {}", ""},
		{"a variable", "func f(plots []int) int { return plots[0] }", ""},
		{"a syntax error", "func main() { plots.A(", ""},
	} {
		got := string(addUsualImports([]byte("package main\n" + c.body)))
		if want := "package main" + c.added + "\n" + c.body; got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, want)
		}
	}
}
