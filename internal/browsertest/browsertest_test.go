package browsertest

import (
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestPageIsWatched(t *testing.T) {
	dir := t.TempDir()
	const outside = "https://outside.invalid/a.js"
	file := filepath.Join(dir, "a page.html")
	html := `<script src="` + outside + `"></script><p id=a>hello</p><script>throw new Error("oops")</script>`
	if err := os.WriteFile(file, []byte(html), 0o644); err != nil {
		t.Fatal(err)
	}
	p := Open(t, file)
	p.Find("#a")
	if got := p.JS(`document.getElementById("a").textContent`); got != "hello" {
		t.Errorf("text = %q", got)
	}
	shot := filepath.Join(dir, "page.png")
	p.Snap(shot)
	f, err := os.Open(shot)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if c, err := png.DecodeConfig(f); err != nil || c.Width != 1200 {
		t.Errorf("screenshot is %d wide, error %v", c.Width, err)
	}
	if got := p.Outside(); !slices.Contains(got, outside) {
		t.Errorf("Outside() = %q", got)
	}
	if got := p.Exceptions(); len(got) != 1 {
		t.Errorf("Exceptions() = %q", got)
	}
}
