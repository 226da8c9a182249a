package site

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/optlab-go/optlab/internal/atomicfile"
)

const frontPage = "index.html"

// Pages carry one of these as their generator. Only such files are ever
// replaced or removed.
const (
	siteMark   = "optlab site"
	singleMark = "optlab page"
)

func marked(file, mark string) bool {
	f, err := os.Open(file)
	if err != nil {
		return false
	}
	defer f.Close()
	head, _ := io.ReadAll(io.LimitReader(f, 512)) // unreadable is unmarked
	return bytes.Contains(head, []byte(`<meta name="generator" content="`+mark+`">`))
}

// A Target is where pages go: a folder for a site, or one .html file.
type Target string

func (t Target) single() bool {
	return slices.Contains([]string{".html", ".htm"}, strings.ToLower(filepath.Ext(string(t))))
}

// Entry is the file to open in a browser.
func (t Target) Entry() string {
	if t.single() {
		return string(t)
	}
	return filepath.Join(string(t), frontPage)
}

// Exists reports whether the target holds an earlier result.
func (t Target) Exists() bool {
	_, err := os.Stat(t.Entry())
	return err == nil
}

// Check tells, before anything runs, whether the notebooks can be written here.
func (t Target) Check(notebooks []Notebook) error {
	files := []string{t.Entry()}
	if t.single() && len(notebooks) != 1 {
		return fmt.Errorf("%s can hold one notebook, not %d: name one, or give --out a folder", t, len(notebooks))
	}
	if !t.single() {
		owners := map[string]string{"index": "the front page"}
		for _, nb := range notebooks {
			name := strings.ToLower(nb.Name) // some disks ignore case
			if owner, taken := owners[name]; taken {
				return fmt.Errorf("%s and %s would both become %s.html: rename the notebook", owner, nb.label(), nb.Name)
			}
			owners[name] = nb.label()
			files = append(files, filepath.Join(string(t), Page{Notebook: nb}.File()))
		}
	}
	for _, file := range files {
		if _, err := os.Stat(file); err == nil && !marked(file, siteMark) && !marked(file, singleMark) {
			return fmt.Errorf("%s exists, and optlab did not write it: move it, or choose another --out", file)
		}
	}
	dir := filepath.Dir(t.Entry())
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	probe, err := os.MkdirTemp(dir, stagePrefix)
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w. Choose another --out", dir, errors.Unwrap(err))
	}
	return os.Remove(probe)
}

// Write publishes the pages. title heads a site's front page.
func (t Target) Write(title string, pages []Page, scripts Scripts) error {
	if t.single() {
		page, err := singleFile(pages[0], scripts)
		if err != nil {
			return err
		}
		return atomicfile.Write(string(t), page)
	}
	files, err := siteFiles(title, pages, scripts)
	if err != nil {
		return err
	}
	return publish(string(t), files)
}

const stagePrefix = ".optlab-writing-"

// publish writes all the files before it moves any into place, so a full disk
// leaves the earlier site whole. It removes that site's other pages, and keeps
// what else is in dir, such as .git.
func publish(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(dir, stagePrefix)
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	names := slices.Sorted(maps.Keys(files))
	for _, name := range names {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755); err != nil {
			return err
		}
		if err := atomicfile.Write(filepath.Join(stage, name), files[name]); err != nil {
			return err
		}
	}
	for _, name := range names {
		if err := os.Rename(filepath.Join(stage, name), filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	earlier, err := os.ReadDir(dir)
	for _, e := range earlier {
		file := filepath.Join(dir, e.Name())
		stale := files[e.Name()] == nil && filepath.Ext(file) == ".html" && marked(file, siteMark)
		if stale || strings.HasPrefix(e.Name(), stagePrefix) {
			err = errors.Join(err, os.RemoveAll(file))
		}
	}
	return err
}
