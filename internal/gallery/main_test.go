package main

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// Printed tables are left out of the comparison: their last digits may differ between processors.
func TestTheGalleryIsCurrent(t *testing.T) {
	dir := t.TempDir()
	if err := write(dir, dir); err != nil {
		t.Fatal(err)
	}
	read := func(dir string) string {
		page, err := os.ReadFile(filepath.Join(dir, "gallery.md"))
		if err != nil {
			t.Fatal(err)
		}
		return regexp.MustCompile("(?s)```text.*?```").ReplaceAllString(string(page), "")
	}
	if read(dir) != read("../../docs") {
		t.Error("docs/gallery.md is out of date: go run ./internal/gallery")
	}
}
