package optlab

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"

	"github.com/optlab-go/optlab/internal/atomicfile"
)

// savedVersion is the newest version of the format, which docs/data.md describes.
const savedVersion = 1

// savedStart is how every saved file begins.
const savedStart = `{"format":"optlab"`

// A savedFile holds one of a result, a sweep and a model.
type savedFile struct {
	Format  string       `json:"format"`
	Version int          `json:"version"`
	Result  *savedResult `json:"result,omitempty"`
	Sweep   *savedSweep  `json:"sweep,omitempty"`
	Model   *savedModel  `json:"model,omitempty"`
}

// exact is numbers that keep every bit in JSON: base64 of little-endian float64.
type exact []float64

func (x exact) MarshalJSON() ([]byte, error) {
	raw := make([]byte, 0, 8*len(x))
	for _, v := range x {
		raw = binary.LittleEndian.AppendUint64(raw, math.Float64bits(v))
	}
	return json.Marshal(raw)
}

func (x *exact) UnmarshalJSON(text []byte) error {
	var raw []byte
	if err := json.Unmarshal(text, &raw); err != nil {
		return err
	}
	if len(raw)%8 != 0 {
		return errors.New("an array is not a whole number of float64")
	}
	for *x = nil; len(raw) > 0; raw = raw[8:] {
		*x = append(*x, math.Float64frombits(binary.LittleEndian.Uint64(raw)))
	}
	return nil
}

func (f savedFile) write(path string) error {
	// A slip of the name must not cost a notebook or the data.
	if old, err := os.Open(path); err == nil {
		start, _ := io.ReadAll(io.LimitReader(old, int64(len(savedStart))))
		if _ = old.Close(); !bytes.HasPrefix([]byte(savedStart), start) {
			return errorf("Save: %s exists, and optlab did not save it: choose another name, or delete it first", path)
		}
	}
	f.Format, f.Version = "optlab", savedVersion
	text, err := json.Marshal(f)
	if err == nil {
		err = atomicfile.Write(path, append(text, '\n'))
	}
	if err != nil {
		return errorf("Save: %w", err)
	}
	return nil
}

// load reads a saved file, and has restore rebuild what it holds. That returns
// nil if the file holds something else.
func load[T any](path string, restore func(savedFile) (*T, error)) (*T, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, errorf("%w", err)
	}
	var f savedFile
	err = json.Unmarshal(text, &f) // a field of another type does not keep it from reading the version
	switch {
	case f.Format != "optlab" && !bytes.HasPrefix([]byte(savedStart), text[:min(len(text), len(savedStart))]):
		return nil, errorf("%s is not a file that optlab saved: for data, use FromFile", path)
	case f.Version > savedVersion:
		return nil, errorf("%s has version %d of the format, and this optlab reads up to version %d: install a newer optlab", path, f.Version, savedVersion)
	case err == nil && f.Version < 1:
		err = errors.New("it has no version")
	}
	var loaded *T
	if err == nil {
		loaded, err = restore(f)
	}
	switch {
	case err != nil:
		return nil, errorf("%s is cut short or damaged (%w): copy or save it again", path, err)
	case loaded != nil:
		return loaded, nil
	case f.Result != nil:
		return nil, errorf("%s holds a result: use LoadResult, and then Runs[0].Model() for a model", path)
	case f.Sweep != nil:
		return nil, errorf("%s holds a sweep: use LoadSweep", path)
	case f.Model != nil:
		return nil, errorf("%s holds a model: use LoadModel", path)
	}
	return nil, errorf("%s holds no result, sweep or model: save it again", path)
}
