package atomicfile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWriteKeepsLinkAndPermissions(t *testing.T) {
	dir := t.TempDir()
	file, link := filepath.Join(dir, "new", "file"), filepath.Join(dir, "link")
	for _, err := range []error{Write(file, []byte("old")), os.Chmod(file, 0o600), os.Symlink(file, link), Write(link, []byte("new"))} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if got, _ := os.ReadFile(file); string(got) != "new" {
		t.Errorf("the link's target holds %q", got)
	}
	if info, _ := os.Stat(file); info.Mode().Perm() != 0o600 {
		t.Errorf("permissions became %v", info.Mode())
	}
}

func TestFailureLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	folder := filepath.Join(dir, "folder")
	if err := os.Mkdir(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	if Write(folder, []byte("x")) == nil {
		t.Error("a folder was replaced by a file")
	}
	if left, _ := os.ReadDir(dir); len(left) != 1 {
		t.Errorf("left behind: %v", left)
	}
}
