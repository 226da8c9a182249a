package jupyter

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

const (
	sealFile = ".complete" // written last, so that a half-built entry never counts
	useFile  = ".in-use"   // locked by each launcher that uses the entry
)

// An entry is a folder of the cache, named after a hash of what goes into it.
// So versions of optlab share what they can and never disturb one another.
type entry struct {
	dir  string
	keep int // how many idle entries of this kind outlast the building of a new one

	// fingerprint describes the content, to tell when it has been damaged.
	fingerprint func(dir string) (string, error)
}

func newEntry(root, kind string, keep int, inputs ...string) entry {
	key := sha256.Sum256(fmt.Appendf(nil, "%q", inputs))
	return entry{filepath.Join(root, kind, fmt.Sprintf("%x", key[:6])), keep, checksum}
}

func (e entry) path(elem ...string) string {
	return filepath.Join(e.dir, filepath.Join(elem...))
}

// intact reports whether the entry is complete and as it was built.
func (e entry) intact() bool {
	want, err := os.ReadFile(e.path(sealFile))
	if err != nil {
		return false
	}
	got, err := e.fingerprint(e.dir)
	return err == nil && got == string(want)
}

// checksum covers the name, executable bit and content of each file under dir.
func checksum(dir string) (string, error) {
	sum := crc32.NewIEEE()
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() || name == sealFile || name == useFile {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		fmt.Fprintln(sum, name, info.Mode()&0o100)
		if !d.Type().IsRegular() {
			return nil
		}
		f, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		defer f.Close()
		_, err = io.Copy(sum, f)
		return err
	})
	return fmt.Sprintf("%08x", sum.Sum32()), err
}

// ensure calls build, unless the entry is intact. build finds no folder, and
// creates it. The entry is safe from pruning until the lock is closed.
func (e entry) ensure(ctx context.Context, p *Progress, build func() error) (*flock.Flock, error) {
	if !e.intact() {
		if err := e.rebuild(ctx, p, build); err != nil {
			return nil, err
		}
	}
	now := time.Now()
	_ = os.Chtimes(e.path(sealFile), now, now) // only orders pruning
	use := flock.New(e.path(useFile))
	_, _ = use.TryRLock() // fails in a read-only cache, which nobody prunes
	return use, nil
}

func (e entry) rebuild(ctx context.Context, p *Progress, build func() error) error {
	unlock, err := lock(ctx, p, filepath.Dir(e.dir))
	if err != nil {
		return err
	}
	defer unlock()
	if e.intact() {
		return nil // another set-up built it while this one waited
	}
	if err := e.remove(); err != nil {
		return err
	}
	var seal string
	if err = build(); err == nil {
		seal, err = e.fingerprint(e.dir)
	}
	if err == nil {
		err = errors.Join(os.WriteFile(e.path(useFile), nil, 0o644), os.WriteFile(e.path(sealFile), []byte(seal), 0o644))
	}
	if err != nil {
		_ = e.remove() // give the disk back; the next set-up would remove it anyway
		return err
	}
	e.prune()
	return nil
}

// remove breaks the seal first, in case it is stopped half-way.
func (e entry) remove() error {
	return errors.Join(os.RemoveAll(e.path(sealFile)), os.RemoveAll(e.dir))
}

// prune removes the siblings that nobody is using, but for the latest few.
func (e entry) prune() {
	parent := filepath.Dir(e.dir)
	siblings, _ := os.ReadDir(parent)
	used := map[string]time.Time{}
	var dirs []string
	for _, s := range siblings {
		if dir := filepath.Join(parent, s.Name()); s.IsDir() && dir != e.dir {
			dirs = append(dirs, dir)
			if info, err := os.Stat(filepath.Join(dir, sealFile)); err == nil {
				used[dir] = info.ModTime()
			}
		}
	}
	slices.SortFunc(dirs, func(a, b string) int { return used[b].Compare(used[a]) })
	for _, dir := range dirs[min(e.keep, len(dirs)):] {
		use := flock.New(filepath.Join(dir, useFile))
		if idle, _ := use.TryLock(); idle {
			_ = entry{dir: dir}.remove() // what stays is tried again next time
		}
		use.Close()
	}
}

// lock waits until no other set-up is changing dir.
func lock(ctx context.Context, p *Progress, dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	l := flock.New(filepath.Join(dir, ".lock"))
	held, err := l.TryLock()
	if err == nil && !held {
		err = p.Step("Waiting for another set-up to finish with "+filepath.Base(dir), func() error {
			_, err := l.TryLockContext(ctx, 200*time.Millisecond)
			return err
		})
	}
	return func() { l.Close() }, err
}
