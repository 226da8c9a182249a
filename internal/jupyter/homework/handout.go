package homework

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/optlab-go/optlab/internal/atomicfile"
	"github.com/optlab-go/optlab/internal/jupyter"
)

// Handouts returns the students' version of each assignment, and its data, by file name.
func Handouts(ctx context.Context, in *jupyter.Install, assignments []Assignment) (map[string][]byte, error) {
	w := &worker{in: in}
	defer w.stop()
	files := map[string][]byte{}
	for _, a := range assignments {
		r, err := w.release(ctx, &a)
		if err == nil {
			files[a.Name+extension] = r.handout
			err = a.addData(files)
		}
		if err != nil {
			return nil, withRemedy(err)
		}
	}
	return files, nil
}

func (a Assignment) addData(files map[string][]byte) error {
	if a.data == nil {
		return nil
	}
	return fs.WalkDir(a.data, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := fs.ReadFile(a.data, name)
		name = filepath.Join("data", name)
		if other, taken := files[name]; taken && !bytes.Equal(other, data) {
			return fmt.Errorf("%s: another assignment has a different %s: rename one", a.Name, name)
		}
		files[name] = data
		return err
	})
}

// WriteHandouts puts the files in dir. If one is there with other content, it
// writes none, unless replace is set. It never replaces a solved notebook.
func WriteHandouts(dir string, files map[string][]byte, replace bool) error {
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		path := filepath.Join(dir, name)
		switch old, err := os.ReadFile(path); {
		case err != nil || bytes.Equal(old, files[name]):
		case bytes.Contains(old, []byte("BEGIN SOLUTION")):
			return fmt.Errorf("%s is a solved notebook, so nothing was written: choose another --out", path)
		case !replace:
			return fmt.Errorf("%s differs from the handout and may hold someone's work, so nothing was written: choose another --out, or add --force", path)
		}
	}
	for _, name := range names {
		if err := atomicfile.Write(filepath.Join(dir, name), files[name]); err != nil {
			return withRemedy(err)
		}
	}
	return nil
}
