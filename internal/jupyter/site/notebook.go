// Package site executes notebooks with nbconvert, and makes of the results a
// web site, a single page, or the notebooks as the repository saves them.
package site

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A Notebook is a notebook that has been read.
type Notebook struct {
	Name string // the file's name, less .ipynb
	file string // where it came from; empty for the built-in course
	data []byte
	code []string // each cell's source
}

// label names the notebook in messages.
func (nb Notebook) label() string {
	if nb.file != "" {
		return nb.file
	}
	return nb.Name + ".ipynb"
}

// Course returns the notebooks of the course in a source tree.
func Course(source fs.FS) ([]Notebook, error) {
	names, _ := fs.Glob(source, "notebooks/*.ipynb") // the pattern is well-formed
	notebooks := make([]Notebook, len(names))
	for i, name := range names {
		data, err := fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		notebooks[i] = Notebook{Name: strings.TrimSuffix(path.Base(name), ".ipynb"), data: data}
		if err := notebooks[i].parse(); err != nil {
			return nil, err
		}
	}
	return notebooks, nil
}

// Read reads notebook files. A folder stands for the notebooks directly in it.
func Read(paths ...string) ([]Notebook, error) {
	var notebooks []Notebook
	for _, p := range paths {
		files, err := expand(p)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			nb := Notebook{Name: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)), file: file}
			if nb.data, err = os.ReadFile(file); err != nil {
				return nil, err
			}
			if err := nb.parse(); err != nil {
				return nil, err
			}
			notebooks = append(notebooks, nb)
		}
	}
	return notebooks, nil
}

func expand(p string) ([]string, error) {
	if info, err := os.Stat(p); err != nil || !info.IsDir() {
		return []string{p}, err
	}
	files, _ := fs.Glob(os.DirFS(p), "[^.]*.ipynb") // the pattern is well-formed
	if len(files) == 0 {
		return nil, fmt.Errorf("there is no notebook in the folder %s", p)
	}
	for i, name := range files {
		files[i] = filepath.Join(p, name)
	}
	return files, nil
}

// parse refuses at once what could only fail after set-up and a kernel's start.
func (nb *Notebook) parse() error {
	var doc struct {
		Cells    []struct{ Source lines }
		Metadata struct{ Kernelspec struct{ Language string } }
	}
	const remedy = "Restore it from a copy; JupyterLab keeps one in .ipynb_checkpoints"
	if err := json.Unmarshal(nb.data, &doc); err != nil {
		return fmt.Errorf("%s is not a valid notebook: %w. %s", nb.label(), err, remedy)
	}
	if doc.Cells == nil {
		return fmt.Errorf("%s is not a valid notebook: it has no list of cells. %s", nb.label(), remedy)
	}
	if language := doc.Metadata.Kernelspec.Language; language != "" && !strings.EqualFold(language, "go") {
		return fmt.Errorf("%s is a %s notebook, and optlab runs Go. If its cells are Go, choose the kernel \"Go (optlab)\" and save it", nb.label(), language)
	}
	for _, cell := range doc.Cells {
		nb.code = append(nb.code, string(cell.Source))
	}
	return nil
}

// lines is text that a notebook holds as one string or as a list of them.
type lines string

func (l *lines) UnmarshalJSON(data []byte) error {
	var parts []string
	if json.Unmarshal(data, &parts) == nil {
		*l = lines(strings.Join(parts, ""))
		return nil
	}
	return json.Unmarshal(data, (*string)(l))
}

// cell names a cell by its place, counting text cells too, and by its first line of code.
func (nb Notebook) cell(index int) string {
	name := fmt.Sprintf("cell %d", index+1)
	for line := range strings.Lines(nb.code[index]) {
		if line = strings.TrimSpace(line); line != "" && line != "%%" {
			return fmt.Sprintf("%s (%.60s)", name, line)
		}
	}
	return name
}
