package jupyter

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/optlab-go/optlab/internal/atomicfile"
)

// versionsFile records, in a student's folder, which version of each notebook
// was copied there.
const versionsFile = ".optlab-versions.json"

// handedOut lists what a student gets, and the subfolder it goes to. Solved
// homework is not among it.
var handedOut = []struct{ pattern, folder string }{
	{"notebooks/*.ipynb", ""},
	{"notebooks/homework/release/*.ipynb", "homework"},
}

// CopyNotebooks copies into dir the notebooks that it lacks, and never changes
// one that is there. It returns the names of those it added, and of those whose
// original has changed since they were copied.
func CopyNotebooks(source fs.FS, dir string) (added, outdated []string, err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, nil, err
	}
	versions := map[string]string{}
	if data, err := os.ReadFile(filepath.Join(dir, versionsFile)); err == nil {
		if json.Unmarshal(data, &versions) != nil || versions == nil {
			versions = map[string]string{} // only the hints about newer versions are lost
		}
	}
	for _, set := range handedOut {
		originals, _ := fs.Glob(source, set.pattern) // the patterns are well-formed
		for _, original := range originals {
			data, err := fs.ReadFile(source, original)
			if err != nil {
				return nil, nil, err
			}
			name, version := path.Join(set.folder, path.Base(original)), sourceVersion(data)
			file := filepath.Join(dir, name)
			if _, err := os.Lstat(file); !errors.Is(err, fs.ErrNotExist) {
				if copied, known := versions[name]; known && copied != version {
					outdated = append(outdated, name)
				}
				continue
			}
			if err := atomicfile.Write(file, data); err != nil {
				return nil, nil, err
			}
			added, versions[name] = append(added, name), version
		}
	}
	if len(added) == 0 {
		return nil, outdated, nil
	}
	data, _ := json.MarshalIndent(versions, "", " ") // strings always marshal
	return added, outdated, atomicfile.Write(filepath.Join(dir, versionsFile), data)
}

// sourceVersion hashes a notebook's text and code. New outputs are no new version.
func sourceVersion(notebook []byte) string {
	var nb struct{ Cells []struct{ Source any } }
	_ = json.Unmarshal(notebook, &nb) // these are optlab's own notebooks
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, nb.Cells)))
}
