package jupyter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"github.com/optlab-go/optlab/internal/assets"
	"github.com/optlab-go/optlab/internal/atomicfile"
)

// SetupShared installs the kernel for all users of the Jupyter at prefix, and
// returns the kernelspec's folder. All that the kernel needs but Go goes under
// prefix/share/optlab, where users only read.
func SetupShared(ctx context.Context, opts Options, prefix string, completion bool) (string, error) {
	in, err := locate(ctx, opts, filepath.Join(prefix, "share", "optlab"))
	if err != nil {
		return "", err
	}
	defer in.Close()
	in.shared = true
	spec := filepath.Join(filepath.Dir(in.root), "jupyter", "kernels", KernelName)
	if err := in.installShared(ctx, spec, completion); err != nil {
		return "", in.explain(cmp.Or(ctx.Err(), err))
	}
	for _, dir := range []string{in.goTool.GOROOT, in.root, spec} {
		if closed := closedToOthers(dir); closed != "" {
			in.Progress.Printf("Only you can use this kernel: it needs %s, and other users cannot enter %s.", dir, closed)
			break
		}
	}
	return spec, nil
}

func (in *Install) installShared(ctx context.Context, spec string, completion bool) error {
	defer openUmask()()
	// The tools are built with the installer's own caches. Cells get a pair
	// that holds only what they need, filled from the installer's where it can be.
	own := in.goTool
	downloaded := url.URL{Scheme: "file", Path: filepath.Join(own.GOMODCACHE, "cache", "download")}
	in.goTool.GOPROXY = downloaded.String() + "|" + own.GOPROXY
	in.goTool.GOMODCACHE, in.goTool.GOCACHE = filepath.Join(in.root, "mod"), filepath.Join(in.root, "go-build")

	unlock, err := lock(ctx, in.Progress, in.root)
	if err != nil {
		return err
	}
	defer unlock()
	if err := in.ensureGoSide(ctx, own); err != nil {
		return err
	}
	if completion {
		if err := in.ensureCompletion(ctx, own); err != nil {
			return err
		}
	}
	if err := postdate(in.goTool.GOCACHE); err != nil {
		return err
	}
	// kernel.json goes last: until then, users get the earlier kernel.
	for _, name := range []string{assets.ECharts.Name, "kernel.json"} {
		data, err := os.ReadFile(in.kernel.path("kernels", KernelName, name))
		if err == nil {
			err = atomicfile.Write(filepath.Join(spec, name), data)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("writing the kernelspec: %w", err)
		}
	}
	return nil
}

// postdate keeps Go from expiring a build cache whose readers cannot mark its
// entries as used.
func postdate(cache string) error {
	future := time.Now().AddDate(10, 0, 0)
	return filepath.WalkDir(cache, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		return os.Chtimes(path, future, future)
	})
}

// closedToOthers returns a folder on the way to dir that other users cannot enter.
func closedToOthers(dir string) string {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if info, err := os.Stat(dir); err == nil && info.Mode()&0o001 == 0 {
			return dir
		}
	}
	return ""
}
