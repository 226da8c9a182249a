package assets

import (
	"os"
	"path/filepath"
	"testing"
)

func TestPathFollowsTheCache(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(CacheEnv, dir)
	path, ok := ECharts.Path()
	if ok || path != ECharts.In(dir) {
		t.Fatalf("in an empty cache, Path() = %q, %v", path, ok)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("//"), 0o644); err != nil {
		t.Fatal(err)
	}
	if _, ok := ECharts.Path(); !ok {
		t.Error("an installed script is not found")
	}
	if _, ok := MathJax.Path(); ok {
		t.Error("a script that is not installed is found")
	}
}
