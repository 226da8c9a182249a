package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"codeberg.org/sbinet/npyio/npy/float16"
)

// An Array is the header of an IDX or .npy file. Its first axis is the rows, and the others are flattened.
type Array struct {
	Rows, Columns int

	header  int // its length in bytes
	element element
	order   binary.ByteOrder
}

// An element is a type of number in an array.
type element struct {
	size  int
	value func(bits uint64) float64
}

// elementOf knows the types by NumPy's names.
func elementOf(name string) (element, bool) {
	switch name {
	case "u1", "b1", "u2", "u4", "u8":
		return element{int(name[1] - '0'), func(bits uint64) float64 { return float64(bits) }}, true
	case "i1", "i2", "i4", "i8":
		unused := 64 - 8*(name[1]-'0')
		return element{int(name[1] - '0'), func(bits uint64) float64 { return float64(int64(bits<<unused) >> unused) }}, true
	case "f2":
		return element{2, func(bits uint64) float64 { return float64(float16.Float16Frombits(uint16(bits)).Float32()) }}, true
	case "f4":
		return element{4, func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) }}, true
	case "f8":
		return element{8, math.Float64frombits}, true
	}
	return element{}, false
}

func (a *Array) setShape(shape []int) error {
	if len(shape) == 0 {
		return errNoRows
	}
	columns := 1.0
	for _, n := range shape[1:] {
		columns *= float64(max(n, 0))
	}
	if columns > MaxColumns {
		return fmt.Errorf("its header promises %.0f numbers a row, past the limit of %d", columns, MaxColumns)
	}
	a.Rows, a.Columns = shape[0], int(columns)
	return checkSize(a.Rows, a.Columns)
}

// Fill streams the numbers that follow the header into values.
func (a Array) Fill(values []float64, r io.Reader) error {
	return a.each(r, len(values), func(i int, v float64) { values[i] = v })
}

func (a Array) each(r io.Reader, n int, set func(i int, v float64)) error {
	size, buffer := a.element.size, make([]byte, 64<<10)
	for i := 0; i < n; {
		chunk := buffer[:min(len(buffer), (n-i)*size)]
		if _, err := io.ReadFull(r, chunk); err != nil {
			return damaged(err)
		}
		for ; len(chunk) > 0; chunk, i = chunk[size:], i+1 {
			bits := uint64(chunk[0])
			switch size {
			case 2:
				bits = uint64(a.order.Uint16(chunk))
			case 4:
				bits = uint64(a.order.Uint32(chunk))
			case 8:
				bits = a.order.Uint64(chunk)
			}
			set(i, a.element.value(bits))
		}
	}
	return nil
}

// grid reads the numbers from r, once the file is known to hold them all. Place says where number i goes.
func (a Array) grid(open opener, r io.Reader, place func(i int) int) (*grid, error) {
	n := a.Rows * a.Columns
	if err := holds(open, int64(a.header)+int64(n)*int64(a.element.size)); err != nil {
		return nil, err
	}
	g, err := newGrid(a.Rows, a.Columns)
	if err != nil {
		return nil, err
	}
	g.cells, g.rows, g.place = g.cells[:n], a.Rows, "row"
	infinite := -1
	err = a.each(r, n, func(i int, v float64) {
		if i = place(i); math.IsNaN(v) {
			v = math.NaN() // any other NaN might pass for a word
		} else if math.IsInf(v, 0) && infinite < 0 {
			infinite = i
		}
		g.cells[i] = v
	})
	if infinite >= 0 {
		return nil, fmt.Errorf("row %d, column %d is infinite: use a finite number, or NaN if it is missing", infinite/a.Columns+1, infinite%a.Columns+1)
	}
	return g, err
}

func inOrder(i int) int { return i }

func idxElement(code byte) (element, bool) {
	return elementOf(map[byte]string{0x08: "u1", 0x09: "i1", 0x0B: "i2", 0x0C: "i4", 0x0D: "f4", 0x0E: "f8"}[code])
}

func isIDX(magic []byte) bool {
	if len(magic) < 4 || magic[0] != 0 || magic[1] != 0 {
		return false
	}
	_, ok := idxElement(magic[2])
	return ok
}

// IDX reads the header of an IDX file, the format of MNIST.
func IDX(r io.Reader) (Array, error) {
	magic := make([]byte, 4)
	if _, err := io.ReadFull(r, magic); err != nil {
		return Array{}, damaged(err)
	}
	if !isIDX(magic) {
		return Array{}, fmt.Errorf("it starts with % x, so it is no IDX file", magic)
	}
	sizes := make([]int32, magic[3])
	if err := binary.Read(r, binary.BigEndian, sizes); err != nil {
		return Array{}, damaged(err)
	}
	a, shape := Array{header: 4 + 4*len(sizes), order: binary.BigEndian}, make([]int, len(sizes))
	for i, n := range sizes {
		if shape[i] = int(n); n < 0 {
			shape[i] = math.MaxInt32
		}
	}
	a.element, _ = idxElement(magic[2])
	return a, a.setShape(shape)
}

func readIDX(open opener) (*grid, error) {
	r, err := open()
	if err != nil {
		return nil, err
	}
	a, err := IDX(r)
	if err != nil {
		return nil, err
	}
	return a.grid(open, r, inOrder)
}

func readNPY(open opener) (*grid, error) {
	r, err := open()
	if err != nil {
		return nil, err
	}
	header, length, err := npyHeader(r)
	if err != nil {
		return nil, damaged(err)
	}
	descr := header.Descr
	a, kind, known := Array{header: length, order: binary.LittleEndian}, strings.Trim(descr.Type, `'"`), false
	if a.element, known = elementOf(strings.TrimLeft(kind, "<>|=")); !known {
		return nil, fmt.Errorf("its type is %.40q, want real numbers: save the array with astype(float), or as CSV", kind)
	}
	if kind[0] == '>' {
		a.order = binary.BigEndian
	}
	if err := a.setShape(descr.Shape); err != nil {
		return nil, err
	}
	if !descr.Fortran {
		return a.grid(open, r, inOrder)
	}
	return a.grid(open, r, func(i int) (place int) { // the first axis varies fastest
		for _, n := range descr.Shape {
			place, i = place*n+i%n, i/n
		}
		return place
	})
}

// npyHeader has npyio parse the header. That trusts the length that the header
// gives for itself, and panics on one that is malformed.
func npyHeader(r io.Reader) (header npy.Header, length int, err error) {
	defer func() {
		if recover() != nil {
			err = npy.ErrInvalidNumPyFormat
		}
	}()
	start := make([]byte, 12)
	if _, err := io.ReadFull(r, start); err != nil {
		return header, 0, err
	}
	if length = 10 + int(binary.LittleEndian.Uint16(start[8:])); start[6] > 1 {
		if length += 2; start[10] != 0 || start[11] != 0 {
			return header, 0, npy.ErrInvalidNumPyFormat
		}
	}
	reader, err := npy.NewReader(io.MultiReader(bytes.NewReader(start), r))
	if err != nil {
		return header, 0, err
	}
	return reader.Header, length, nil
}
