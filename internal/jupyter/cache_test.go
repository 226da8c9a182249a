package jupyter

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// fill ensures an entry of two files, and counts the times it is built.
func fill(t *testing.T, e entry, builds *atomic.Int32) io.Closer {
	use, err := e.ensure(t.Context(), NewProgress(io.Discard), func() error {
		builds.Add(1)
		return writeFiles(e.dir, map[string][]byte{"a": []byte("one"), "sub/b": []byte("two")})
	})
	if err != nil {
		t.Error(err)
	}
	t.Cleanup(func() { use.Close() })
	return use
}

func TestConcurrentSetupsBuildOnce(t *testing.T) {
	e := newEntry(t.TempDir(), "kind", 1)
	var builds atomic.Int32
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() { fill(t, e, &builds) })
	}
	wg.Wait()
	if builds.Load() != 1 || !e.intact() {
		t.Errorf("%d builds, intact: %v", builds.Load(), e.intact())
	}
}

func TestDamageIsRepaired(t *testing.T) {
	for name, damage := range map[string]func(entry) error{
		"killed half-way": func(e entry) error { return os.Remove(e.path(sealFile)) },
		"a file deleted":  func(e entry) error { return os.Remove(e.path("sub", "b")) },
		"a file altered":  func(e entry) error { return os.WriteFile(e.path("a"), []byte("eno"), 0o644) },
		"a file added":    func(e entry) error { return os.WriteFile(e.path("c"), nil, 0o644) },
		"a mode changed":  func(e entry) error { return os.Chmod(e.path("a"), 0o755) },
	} {
		e := newEntry(t.TempDir(), "kind", 1)
		var builds atomic.Int32
		fill(t, e, &builds)
		fill(t, e, &builds)
		must(t, damage(e))
		fill(t, e, &builds)
		if builds.Load() != 2 || !e.intact() {
			t.Errorf("%s: %d builds, want 2; intact: %v", name, builds.Load(), e.intact())
		}
	}
}

func TestFailedBuildLeavesNothing(t *testing.T) {
	e := newEntry(t.TempDir(), "kind", 1)
	broken := errors.New("broken")
	_, err := e.ensure(t.Context(), NewProgress(io.Discard), func() error {
		return errors.Join(writeFiles(e.dir, map[string][]byte{"a": nil}), broken)
	})
	if _, statErr := os.Stat(e.dir); !errors.Is(err, broken) || statErr == nil {
		t.Errorf("error %v; the folder remains: %v", err, statErr == nil)
	}
}

func TestPruningBoundsTheCacheAndSparesWhatIsInUse(t *testing.T) {
	root := t.TempDir()
	var builds atomic.Int32
	version := func(i int) entry { return newEntry(root, "kind", 2, fmt.Sprint(i)) }
	fill(t, version(0), &builds) // stays in use
	for i := 1; i <= 9; i++ {
		fill(t, version(i), &builds).Close()
	}
	left, _ := filepath.Glob(filepath.Join(root, "kind", "[^.]*"))
	if len(left) != 4 || !version(0).intact() || !version(9).intact() {
		t.Errorf("want the one in use, the newest and two more; got %v", left)
	}
}
