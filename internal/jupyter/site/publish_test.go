package site

import (
	"encoding/json"
	"errors"
	"html/template"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/optlab-go/optlab/internal/assets"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, elem ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(elem...))
	must(t, err)
	return string(data)
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q in it", err, want)
	}
}

func installed(s assets.Script) []byte { return []byte("// " + s.Name) }

func page(name string, body template.HTML, claims ...Claim) Page {
	return Page{Notebook: Notebook{Name: name}, Title: "About " + name, Body: body, Claims: claims}
}

func TestSite(t *testing.T) {
	const markup = "</script><b>"
	claim := Claim{ID: "A1", Claim: markup, Measured: markup, Verdict: "holds", Passed: true, ControlFailed: true}
	dir := t.TempDir()
	must(t, Target(dir).Write(markup, []Page{
		page("01-a", `<a href="b%20%232.ipynb#part">on</a> <div class="optlab-chart"></div><script>$()</script>`, claim),
		page("b #2", "$x$"),
	}, installed))

	for file, c := range map[string]struct{ has, lacks []string }{
		"index.html": {[]string{`href="./01-a.html#claim-A1"`, "<b>1</b> true as stated", "<b>0</b> wrong"}, []string{markup, "<script"}},
		"01-a.html":  {[]string{`href="./b%20%232.html#part"`, `rel="next"`, `src="assets/echarts.min.js"`}, []string{markup, "MathJax"}},
		"b #2.html":  {[]string{`rel="prev" href="./01-a.html"`, `src="assets/tex-svg-full.js"`}, []string{"echarts", `rel="next"`}},
	} {
		html := read(t, dir, file)
		for _, s := range c.has {
			if !strings.Contains(html, s) {
				t.Errorf("%s lacks %s", file, s)
			}
		}
		for _, s := range c.lacks {
			if strings.Contains(html, s) {
				t.Errorf("%s has %s", file, s)
			}
		}
	}
	var claims []Claim
	must(t, json.Unmarshal([]byte(read(t, dir, "claims.json")), &claims))
	if len(claims) != 1 || claims[0] != claim {
		t.Errorf("claims.json holds %v", claims)
	}
}

func TestPublicCopiesStandInForMissingScripts(t *testing.T) {
	file := filepath.Join(t.TempDir(), "one.html")
	must(t, Target(file).Write("", []Page{page("a", `$x$ <div class="optlab-chart"></div>`)}, func(assets.Script) []byte { return nil }))
	html := strings.ReplaceAll(read(t, file), "&#43;", "+")
	for _, s := range []assets.Script{assets.ECharts, assets.MathJax} {
		if !strings.Contains(html, `src="`+s.URL+`" integrity="`+s.Integrity+`"`) {
			t.Errorf("no pinned copy of %s", s.Name)
		}
	}
}

func TestOnlyOurOwnFilesAreReplaced(t *testing.T) {
	dir := t.TempDir()
	target := Target(dir)
	must(t, target.Write("", []Page{page("kept", ""), page("withdrawn", "")}, installed),
		Target(filepath.Join(dir, "single.html")).Write("", []Page{page("a", "")}, installed),
		os.WriteFile(filepath.Join(dir, "mine.html"), []byte("mine"), 0o644),
		os.Mkdir(filepath.Join(dir, stagePrefix+"killed"), 0o755),
		target.Check([]Notebook{{Name: "kept"}}),
		target.Write("", []Page{page("kept", "")}, installed))
	var names []string
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	if got := strings.Join(names, " "); got != "assets claims.json index.html kept.html mine.html single.html" {
		t.Errorf("the folder holds %s", got)
	}

	wantError(t, target.Check([]Notebook{{Name: "mine"}}), "optlab did not write it")
	wantError(t, Target(filepath.Join(dir, "mine.html")).Check([]Notebook{{Name: "a"}}), "optlab did not write it")
	wantError(t, target.Check([]Notebook{{Name: "a"}, {Name: "A"}}), "would both become")
	wantError(t, target.Check([]Notebook{{Name: "index"}}), "the front page")
	wantError(t, Target(filepath.Join(dir, "x.html")).Check(make([]Notebook, 2)), "one notebook, not 2")
	wantError(t, Target(filepath.Join(dir, "claims.json", "site")).Check(nil), "cannot write to")
}

func TestMisses(t *testing.T) {
	must(t, Misses([]Page{page("a", "", Claim{Passed: true, ControlFailed: true})}))
	wantError(t, Misses([]Page{page("a", "", Claim{ID: "X", Measured: "7", ControlFailed: true})}), "a.ipynb: claim X missed: measured 7")
	wantError(t, Misses([]Page{page("a", "", Claim{ID: "X", Passed: true})}), "did not fail")
}
