package jupyter

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/assets"
	"github.com/optlab-go/optlab/internal/atomicfile"
)

var scripts = []assets.Script{assets.ECharts, assets.MathJax}

// Script returns the installed content of s, or nil if it is missing or damaged.
func (in *Install) Script(s assets.Script) []byte {
	data, err := os.ReadFile(s.In(in.root))
	if err != nil || integrity(data) != s.Integrity {
		return nil
	}
	return data
}

func integrity(data []byte) string {
	sum := sha512.Sum384(data)
	return "sha384-" + base64.StdEncoding.EncodeToString(sum[:])
}

func (in *Install) missingScripts() []assets.Script {
	return slices.DeleteFunc(slices.Clone(scripts), func(s assets.Script) bool { return in.Script(s) != nil })
}

// ensureScripts installs ECharts and MathJax. Pages can do without them, so a
// failure is reported once, and only a thorough set-up tries again.
func (in *Install) ensureScripts(ctx context.Context) error {
	dir := filepath.Join(in.root, "scripts")
	gaveUp := filepath.Join(dir, ".unavailable")
	if _, err := os.Stat(gaveUp); len(in.missingScripts()) == 0 || err == nil && !in.opts.Thorough {
		return nil
	}
	unlock, err := lock(ctx, in.Progress, dir)
	if err != nil {
		return err
	}
	defer unlock()
	err = in.Progress.Step("Installing ECharts and MathJax", func() error { return in.fetchScripts(ctx) })
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		in.Progress.Printf("ECharts and MathJax are not installed: %v\n%s", err, scriptsRemedy)
		return os.WriteFile(gaveUp, nil, 0o644)
	}
	return os.RemoveAll(gaveUp)
}

const scriptsRemedy = "Pages will load public copies, and offline they show charts as pictures. To change that, install npm and run `optlab setup`."

func (in *Install) fetchScripts(ctx context.Context) error {
	missing := in.missingScripts()
	if len(missing) == 0 {
		return nil
	}
	tmp, err := os.MkdirTemp("", "optlab-npm")
	if err != nil {
		return err
	}
	defer os.RemoveAll(tmp)
	var env []string
	npm, err := exec.LookPath("npm")
	if err != nil {
		node := filepath.Join(tmp, "node")
		if err := condaCreate(ctx, node, tmp, "channels: [conda-forge, nodefaults]\ndependencies: [nodejs=22]\n"); err != nil {
			return fmt.Errorf("there is no npm on PATH, and %w", err)
		}
		npm, env = filepath.Join(node, "bin", "npm"), []string{prependPath(filepath.Join(node, "bin"))}
	}
	for _, s := range missing {
		// A damaged copy must not be what pages inline.
		if err := os.RemoveAll(s.In(in.root)); err != nil {
			return err
		}
		cmd := command(ctx, env, npm, "pack", "--ignore-scripts", "--fetch-retries=0", "--fetch-timeout=120000",
			"--loglevel=error", "--no-update-notifier", "--cache", filepath.Join(tmp, "cache"), s.Package)
		cmd.Dir = tmp
		if err := run(cmd); err != nil {
			return err
		}
		data, err := untar(filepath.Join(tmp, strings.Replace(s.Package, "@", "-", 1)+".tgz"), "package/"+s.Member)
		if err != nil {
			return err
		}
		if integrity(data) != s.Integrity {
			return fmt.Errorf("%s in %s does not have the pinned hash", s.Member, s.Package)
		}
		if err := atomicfile.Write(s.In(in.root), data); err != nil {
			return err
		}
	}
	return nil
}

// untar returns one member of a gzipped tar file.
func untar(path, member string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	unzipped, err := gzip.NewReader(f)
	if err != nil {
		return nil, err
	}
	for archive := tar.NewReader(unzipped); ; {
		header, err := archive.Next()
		if err != nil {
			return nil, errors.Join(fmt.Errorf("no %s in %s", member, filepath.Base(path)), err)
		}
		if header.Name == member {
			return io.ReadAll(archive)
		}
	}
}

func prependPath(dirs ...string) string {
	return "PATH=" + strings.Join(append(dirs, os.Getenv("PATH")), string(filepath.ListSeparator))
}
