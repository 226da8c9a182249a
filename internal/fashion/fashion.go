// Package fashion finds, fetches, checks and reads Fashion-MNIST.
package fashion

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/optlab-go/optlab/internal/assets"
	"github.com/optlab-go/optlab/internal/atomicfile"
	"github.com/optlab-go/optlab/internal/display"
	"github.com/optlab-go/optlab/internal/kernel"
	"github.com/optlab-go/optlab/internal/parallel"
	"github.com/optlab-go/optlab/internal/table"
)

// FolderEnv names the variable that gives a folder with the four files.
const FolderEnv = "OPTLAB_FASHION_MNIST"

// Get opens an address, and returns the length of its content or -1. Package
// download sets it: net/http is too slow to link into every cell.
var Get func(url string) (body io.ReadCloser, length int64, err error)

// A File is a gzipped IDX file.
type File struct {
	Name   string // without .gz
	SHA256 string // of the unpacked content, as copies are packed in different ways
}

// A Set is training and test images with their labels, and where to find them.
type Set struct {
	Files         [4]File // training images and labels, then test images and labels
	Train, Test   int     // rows
	Pixels        int
	Installed     string // a folder that may have the files
	Cache, Origin string // otherwise they come into this folder from this address
}

// Official is the published set.
func Official() Set {
	s := Set{
		Files: [4]File{
			{"train-images-idx3-ubyte", "c59f468a2f672dc815687fe0f83887768d799fd8a3f3276145d20f83aa44d888"},
			{"train-labels-idx1-ubyte", "bad3541b69d912435c50bb6ba87bec294ff4f6a2e1246121d8633921760443d9"},
			{"t10k-images-idx3-ubyte", "5b4141f0afbad91edebe8549f8fcffe087ea10ca49f1dbef5c9a5cd8815ce37b"},
			{"t10k-labels-idx1-ubyte", "0402a96d92fd2663957122ceb108a494c5af83dab82d92729df917d7dec38c34"},
		},
		Train: 60_000, Test: 10_000, Pixels: 28 * 28,
		Installed: "/usr/share/datasets/fashion-mnist",
		Origin:    "http://fashion-mnist.s3-website.eu-central-1.amazonaws.com/",
	}
	if dir := assets.CacheDir(); dir != "" {
		s.Cache = filepath.Join(dir, "fashion-mnist")
	}
	return s
}

// Load returns all the pixels, from 0 to 255, and all the labels, with the
// training rows first. If a folder is given, the files must be there.
func (s Set) Load(folder string) (x, y []float64, err error) {
	var paths [4]string
	for i, f := range s.Files {
		if paths[i], err = s.find(f, folder); err != nil {
			return nil, nil, err
		}
	}
	x, y = kernel.NewTable((s.Train+s.Test)*s.Pixels), make([]float64, s.Train+s.Test)
	var errs [4]error
	into := [4][]float64{x[:s.Train*s.Pixels], y[:s.Train], x[s.Train*s.Pixels:], y[s.Train:]}
	parallel.For(len(paths), func(i int) {
		if err := s.Files[i].read(into[i], paths[i]); err != nil {
			errs[i] = fmt.Errorf("%s: %w", paths[i], err)
		}
	})
	return x, y, cmp.Or(errs[:]...)
}

func (f File) in(folder string) string {
	for _, name := range []string{f.Name + ".gz", f.Name} {
		if _, err := os.Stat(filepath.Join(folder, name)); err == nil && folder != "" {
			return filepath.Join(folder, name)
		}
	}
	return ""
}

func (s Set) find(f File, folder string) (string, error) {
	if folder != "" {
		if path := f.in(folder); path != "" {
			return path, nil
		}
		return "", fmt.Errorf("%s has no %s.gz: give the folder that holds the four files", folder, f.Name)
	}
	if path := cmp.Or(f.in(s.Installed), f.in(s.Cache)); path != "" {
		return path, nil
	}
	const otherwise = "install Debian's dataset-fashion-mnist, or set " + FolderEnv + " to a folder with its four files"
	switch {
	case Get == nil:
		return "", errors.New(`it is not on this computer. To fetch it once (30 MB), add this line to the cell: import _ "github.com/optlab-go/optlab/pkg/optlab/download". Or ` + otherwise)
	case s.Cache == "":
		return "", fmt.Errorf("there is no cache folder to keep it in: set %s, or %s", assets.CacheEnv, otherwise)
	}
	path := filepath.Join(s.Cache, f.Name+".gz")
	if err := f.fetch(path, strings.TrimSuffix(s.Origin, "/")+"/"+f.Name+".gz"); err != nil {
		return "", fmt.Errorf("fetching %s.gz: %w. Try again, or %s", f.Name, err, otherwise)
	}
	return path, nil
}

// maxFile bounds a file, packed or not. The largest is 47 MB.
const maxFile = 64 << 20

func (f File) fetch(path, url string) error {
	body, length, err := Get(url)
	if err != nil {
		return err
	}
	defer body.Close()
	bar := display.NewBar("Fetching " + f.Name)
	defer bar.Close(1, false)
	var packed bytes.Buffer
	for err == nil && packed.Len() < maxFile {
		_, err = io.CopyN(&packed, body, 256<<10)
		bar.Update(float64(packed.Len()) / float64(max(length, int64(packed.Len()), 1)))
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	if err := f.checked(bytes.NewReader(packed.Bytes()), func(io.Reader) error { return nil }); err != nil {
		return err
	}
	return atomicfile.Write(path, packed.Bytes())
}

// checked lets use read the unpacked content, and then checks the hash of all of it.
func (f File) checked(packed io.Reader, use func(io.Reader) error) error {
	r, err := table.Unpack(packed)
	if err != nil {
		return err
	}
	hash := sha256.New()
	r = io.TeeReader(io.LimitReader(r, maxFile), hash)
	if err := use(r); err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, r); err != nil {
		return err
	}
	if sum := hex.EncodeToString(hash.Sum(nil)); sum != f.SHA256 {
		return fmt.Errorf("its SHA-256 is %.12s…, want %.12s…", sum, f.SHA256)
	}
	return nil
}

func (f File) read(into []float64, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	err = f.checked(file, func(r io.Reader) error {
		array, err := table.IDX(r)
		if err != nil {
			return err
		}
		return array.Fill(into, r)
	})
	if err != nil {
		return fmt.Errorf("%w. It is not the published file: delete or replace it", err)
	}
	return nil
}
