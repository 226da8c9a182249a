// Package jupyter installs the GoNB kernel and Jupyter in the user's cache
// folder, and starts Jupyter's programs with them.
package jupyter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/optlab-go/optlab/internal/assets"
)

// Options says what [Setup] installs.
type Options struct {
	Source fs.FS     // optlab's source tree, from go.mod down
	Log    io.Writer // receives progress; may be nil

	Grading  bool // Jupyter must have nbgrader
	Thorough bool // look harder for damage, and retry what failed before
}

// An Install is a working kernel and Jupyter.
type Install struct {
	Progress *Progress

	opts                 Options
	root                 string
	shared               bool // installed under a prefix, for all users
	goTool               toolchain
	tools, gopls, kernel entry
	python               python

	mu    sync.Mutex
	locks []io.Closer
}

// Setup installs whatever is missing or damaged. With nothing to do it takes a
// moment and needs no network. It may be interrupted, and run by several
// processes at once. The caller must Close the result.
func Setup(ctx context.Context, opts Options) (*Install, error) {
	in, err := locate(ctx, opts, assets.CacheDir())
	if err != nil {
		return nil, err
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.Go(func() error { return in.ensurePython(groupCtx) })
	group.Go(func() error { return in.ensureGoSide(groupCtx, in.goTool) })
	if err := group.Wait(); err != nil {
		in.Close()
		return nil, in.explain(cmp.Or(ctx.Err(), err))
	}
	return in, nil
}

// locate works out where everything belongs under root, and changes nothing.
func locate(ctx context.Context, opts Options, root string) (*Install, error) {
	if runtime.GOOS == "windows" {
		return nil, errors.New("the Go kernel does not run on Windows itself: use WSL or Docker for notebooks")
	}
	if root == "" {
		return nil, fmt.Errorf("there is no cache folder: set HOME, or %s", assets.CacheEnv)
	}
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	if strings.ContainsAny(root, ",:") {
		return nil, fmt.Errorf("the kernel cannot run from %s, whose path has a comma or a colon: set %s to another folder", root, assets.CacheEnv)
	}
	goTool, err := findToolchain(ctx)
	if err != nil {
		return nil, err
	}
	return &Install{
		Progress: NewProgress(cmp.Or(opts.Log, io.Discard)),
		opts:     opts,
		root:     root,
		goTool:   goTool,
		tools:    newEntry(root, "tools", 1, toolsMod, toolsSum, goTool.GOHOSTARCH),
		gopls:    newEntry(root, "gopls", 1, toolsMod, toolsSum, goTool.GOHOSTARCH, goTool.GOVERSION),
	}, nil
}

// ensureGoSide installs all but Jupyter and gopls. builder compiles the tools.
func (in *Install) ensureGoSide(ctx context.Context, builder toolchain) error {
	group, ctx := errgroup.WithContext(ctx)
	built := make(chan struct{})
	group.Go(func() error {
		defer close(built)
		return in.ensure(ctx, in.tools, "Building the Go kernel", func() error {
			return builder.buildTools(ctx, in.tools.dir, "github.com/janpfeifer/gonb", "golang.org/x/tools/cmd/goimports")
		})
	})
	group.Go(func() error {
		if err := in.ensureScripts(ctx); err != nil {
			return err
		}
		<-built // two builds at once would each compile the standard library
		if err := in.ensureKernel(ctx); err != nil {
			return err
		}
		return in.warm(ctx)
	})
	return group.Wait()
}

// EnsureCompletion builds gopls, which gives completion and help on hover to
// the kernels that start afterwards. It is slow, so [Setup] leaves it out.
func (in *Install) EnsureCompletion(ctx context.Context) error {
	return in.ensureCompletion(ctx, in.goTool)
}

func (in *Install) ensureCompletion(ctx context.Context, builder toolchain) error {
	return in.ensure(ctx, in.gopls, "Building gopls, for code completion", func() error {
		return builder.buildTools(ctx, in.gopls.dir, goplsPackage)
	})
}

// ensure builds an entry if need be, and holds on to it until Close.
func (in *Install) ensure(ctx context.Context, e entry, what string, build func() error) error {
	use, err := e.ensure(ctx, in.Progress, func() error { return in.Progress.Step(what, build) })
	if err == nil {
		in.hold(use)
	}
	return err
}

func (in *Install) hold(use io.Closer) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.locks = append(in.locks, use)
}

// explain adds the remedy to a failure of the disk.
func (in *Install) explain(err error) error {
	elsewhere := "or set " + assets.CacheEnv + " to another folder"
	if in.shared {
		elsewhere = "or choose another prefix"
	}
	switch {
	case strings.Contains(strings.ToLower(err.Error()), syscall.ENOSPC.Error()): // from other programs too
		return fmt.Errorf("%w\nThe disk is full. Set-up needs about 3 GB: make room, %s", err, elsewhere)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS), errors.Is(err, syscall.ENOTDIR):
		return fmt.Errorf("%w\nSet-up cannot write to %s: make it writable, %s", err, in.root, elsewhere)
	}
	return err
}

// Close lets other versions of optlab prune what this one was using.
func (in *Install) Close() {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, l := range in.locks {
		l.Close()
	}
	in.locks = nil
}

// Headless prepares a Python command, such as "-m", "nbgrader", "autograde",
// whose Jupyter has the optlab kernel with nobody watching. The caller may add
// to its Env. When ctx ends, so do the program, its kernels and their cells.
func (in *Install) Headless(ctx context.Context, args ...string) *exec.Cmd {
	cmd := in.pythonCommand(ctx, args...)
	cmd.Env = append(cmd.Env, "OPTLAB_HEADLESS=1")
	return cmd
}

// pythonCommand gives Jupyter settings and state of its own, so that the
// user's are neither read nor changed.
func (in *Install) pythonCommand(ctx context.Context, args ...string) *exec.Cmd {
	state := filepath.Join(in.root, "settings")
	return command(ctx, append([]string{
		prependPath(filepath.Dir(in.python.path)),
		"JUPYTER_PATH=" + in.kernel.dir,
		"JUPYTER_CONFIG_PATH=" + in.kernel.path("etc"),
		"JUPYTER_CONFIG_DIR=" + filepath.Join(state, "config"),
		"JUPYTER_DATA_DIR=" + filepath.Join(state, "data"),
		"JUPYTER_RUNTIME_DIR=" + filepath.Join(state, "runtime"),
		"PYTHONSAFEPATH=1", // a student's random.py is not Python's
		"PYTHONUTF8=1",
	}, in.python.env...), in.python.path, args...)
}
