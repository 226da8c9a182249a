// Package docs holds the manual, and the tests that keep it true.
package docs

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// pages returns the text of each Markdown file, by its path.
func pages() map[string]string {
	texts := map[string]string{}
	for _, pattern := range []string{"../*.md", "../*/*.md", "../*/*/*.md"} {
		for _, path := range must(filepath.Glob(pattern)) {
			if !strings.HasPrefix(path, "../optlab-work/") {
				texts[path] = string(must(os.ReadFile(path)))
			}
		}
	}
	return texts
}

const module = "github.com/optlab-go/optlab/"

// implied are the imports that a cell may leave out.
var implied = []string{
	module + "pkg/optlab", module + "pkg/plots", module + "pkg/optlab/check", module + "pkg/compare",
	"context", "fmt", "log", "math", "math/rand/v2", "os", "slices",
}

// A notebook remembers declarations as GoNB does: a later one replaces an earlier one of the same name.
type notebook struct{ declarations, imports map[string]string }

// program returns the Go file that a cell stands for.
func (n notebook) program(cell string) (string, error) {
	above, below, _ := strings.Cut("\n"+cell, "\n%%\n")
	source, files := "package cell\n"+above+"\n", token.NewFileSet()
	file, err := parser.ParseFile(files, "", source, 0)
	if err != nil {
		return "", err
	}
	text := func(node ast.Node) string { return source[node.Pos()-1 : node.End()-1] }
	for _, declaration := range file.Decls {
		switch d := declaration.(type) {
		case *ast.FuncDecl:
			n.declarations[source[d.Pos()-1:d.Name.End()-1]] = text(d)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				if i, ok := spec.(*ast.ImportSpec); ok && i.Name != nil {
					n.declarations[text(i)] = "import " + text(i)
				} else if ok {
					n.imports[strings.Trim(i.Path.Value, `"`)] = ""
				} else {
					n.declarations[strings.Fields(text(spec))[0]] = d.Tok.String() + " " + text(spec)
				}
			}
		}
	}
	declarations := slices.SortedFunc(maps.Values(n.declarations), func(a, b string) int { // imports first
		return strings.Compare(strings.Replace(a, "import", " ", 1), strings.Replace(b, "import", " ", 1))
	})
	body, head := strings.Join(declarations, "\n")+"\nfunc _() {\n"+below+"\n}\n", "package cell\n"
	for path := range n.imports {
		if name := filepath.Base(strings.TrimSuffix(path, "/v2")); regexp.MustCompile(`\b` + name + `\.[A-Z]`).MatchString(body) {
			head += fmt.Sprintf("import %q\n", path)
		}
	}
	return head + body, nil
}

// formulaTable is a cell with every call in the table of formulas.
func formulaTable(page string) string {
	cell := `var (
		rate, alpha, rho float64
		m, n, steps int
		term func(grad, y []float64, i int) float64
		sample func(grad, y []float64, rng *rand.Rand) float64
		net optlab.Net
		data optlab.Data
		run optlab.Run
		experiment optlab.Experiment
	)` + "\n%%\n"
	for _, call := range regexp.MustCompile("`((?:optlab|net|data|run|experiment)\\.[^`]+)`").FindAllStringSubmatch(page, -1) {
		cell += "_ = " + call[1] + "\n"
	}
	return cell
}

func TestEveryGoSampleCompiles(t *testing.T) {
	dir, root := t.TempDir(), must(filepath.Abs(".."))
	overlay, packages := map[string]string{}, []string{}
	for path, text := range pages() {
		var samples []string
		for _, block := range regexp.MustCompile("(?ms)^```go\r?\n(.*?)^```").FindAllStringSubmatch(text, -1) {
			samples = append(samples, block[1])
		}
		if filepath.Base(path) == "formulas.md" {
			samples = append(samples, formulaTable(text))
		}
		book := notebook{map[string]string{}, map[string]string{}}
		for _, path := range implied {
			book.imports[path] = ""
		}
		for i, sample := range samples {
			name := fmt.Sprintf("%s_sample%d", regexp.MustCompile(`\W`).ReplaceAllString(path[3:], "_"), i+1)
			program, err := strings.Replace(sample, "package main\n", "package program\n", 1), error(nil) // compiled, but not linked
			if program == sample {
				if program, err = book.program(sample); err != nil {
					t.Errorf("%s: %v", name, err)
					continue
				}
			}
			file := filepath.Join(dir, name+".go")
			if err := os.WriteFile(file, []byte(program), 0o600); err != nil {
				t.Fatal(err)
			}
			overlay[filepath.Join(root, "docs", name, "sample.go")], packages = file, append(packages, "./"+name)
		}
	}
	list := filepath.Join(dir, "overlay.json")
	if err := os.WriteFile(list, must(json.Marshal(map[string]any{"Replace": overlay})), 0o600); err != nil || len(packages) < 5 {
		t.Fatalf("%d samples: %v", len(packages), err)
	}
	if out, err := exec.Command("go", append([]string{"build", "-overlay", list}, packages...)...).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for path, text := range pages() {
		prose := regexp.MustCompile("(?ms)^```.*?^```|`[^`\n]*`").ReplaceAllString(text, "")
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`).FindAllStringSubmatch(prose, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
