package table

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A Source is something that holds a table. A program links the parsers of
// only those constructors that it calls.
type Source struct {
	Name string
	load func(Format) (*grid, error)
}

// An opener reads the same bytes from their start at each call.
type opener func() (io.Reader, error)

// Text is delimited text in memory.
func Text(name, text string) Source {
	return Source{name, func(f Format) (*grid, error) {
		return readText(func() (io.Reader, error) { return strings.NewReader(text), nil }, f)
	}}
}

// Records is rows of cells under their columns' names.
func Records(name string, header []string, rows [][]string) Source {
	return Source{name, func(f Format) (*grid, error) {
		g, err := newGrid(len(rows), len(header))
		if err != nil {
			return nil, err
		}
		g.place = "row"
		g.name(header)
		cells := newCellReader(style{mark: '.'}, f.Missing)
		for i, row := range rows {
			g.add(record{i + 1, row}, cells)
		}
		return g, nil
	}}
}

// File is a file in any format that is known here, gzipped or not. Its content
// tells the format, whatever its name.
func File(path string) Source {
	return Source{path, func(f Format) (*grid, error) {
		g, err := readFile(path, f)
		if err != nil {
			return nil, err
		}
		targets := cmp.Or(f.TargetFile, labelsBeside(path))
		if targets == "" {
			return g, nil
		}
		g.targets, err = readFile(targets, Format{Encoding: f.Encoding, Decimal: f.Decimal, Missing: f.Missing})
		switch {
		case err != nil:
			return nil, fmt.Errorf("its targets, %s: %w", targets, err)
		case len(g.targets.columns) != 1 || g.targets.rows != g.rows:
			return nil, fmt.Errorf("it has %s, and %s has %s of %s: want one target for each row",
				Count(g.rows, "row"), targets, Count(g.targets.rows, "row"), Count(len(g.targets.columns), "column"))
		}
		g.note("The targets are in %s.", filepath.Base(targets))
		return g, nil
	}}
}

// labelsBeside finds the labels of images that are named as MNIST's are.
func labelsBeside(path string) string {
	dir, name := filepath.Split(path)
	labels := strings.NewReplacer("images-idx3", "labels-idx1", "images.idx3", "labels.idx1").Replace(name)
	if _, err := os.Stat(dir + labels); err != nil || labels == name {
		return ""
	}
	return dir + labels
}

func readFile(path string, f Format) (*grid, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		dir, _ := os.Getwd()
		return nil, fmt.Errorf("%w (the current folder is %s)", fs.ErrNotExist, dir)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a folder or a pipe, want a file")
	case info.Size() > maxBytes:
		return nil, errTooLarge
	}
	return readBytes(file, f)
}

var errTooLarge = fmt.Errorf("it is past the limit of %d GiB, unpacked: use a part of it", maxBytes>>30)

func readBytes(file io.ReaderAt, f Format) (*grid, error) {
	open := func() (io.Reader, error) { return Unpack(io.NewSectionReader(file, 0, maxBytes)) }
	r, err := open()
	if err != nil {
		return nil, err
	}
	magic := make([]byte, 6)
	n, _ := io.ReadFull(r, magic) // the parser meets any error again
	switch magic = magic[:n]; {
	case bytes.HasPrefix(magic, []byte("\x93NUMPY")):
		return readNPY(open)
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		return readWorkbook(open, f)
	case bytes.HasPrefix(magic, []byte("\xd0\xcf\x11\xe0")):
		return nil, errors.New("it is an old .xls workbook, or one with a password: save it as plain .xlsx or as CSV")
	case isIDX(magic):
		return readIDX(open)
	}
	text, err := decoded(open, f.Encoding)
	if err != nil {
		return nil, err
	}
	return readText(text, f)
}

// Unpack returns r's content, gunzipped if it is gzipped.
func Unpack(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, 64<<10)
	if magic, _ := buffered.Peek(2); string(magic) != "\x1f\x8b" {
		return buffered, nil
	}
	unzipped, err := gzip.NewReader(buffered)
	if err != nil {
		return nil, damaged(err)
	}
	return unzipped, nil
}

func damaged(err error) error {
	return fmt.Errorf("it is cut short or damaged (%w): copy or download it again", err)
}

// holds makes sure that a file has just as many bytes as its header promises.
func holds(open opener, promised int64) error {
	r, err := open()
	if err != nil {
		return err
	}
	switch size, err := io.Copy(io.Discard, io.LimitReader(r, promised+1)); {
	case err != nil:
		return damaged(err)
	case size < promised:
		return damaged(fmt.Errorf("its header promises %d bytes, and it holds %d", promised, size))
	case size > promised:
		return fmt.Errorf("it holds more than the %d bytes that its header promises: save one array in a file", promised)
	}
	return nil
}
