package table

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
	"gonum.org/v1/gonum/mat"
)

func npyFile(kind string, fortran bool, shape string, numbers any) string {
	order := map[bool]string{false: "False", true: "True"}[fortran]
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", kind, order, shape)
	file := append(binary.LittleEndian.AppendUint16([]byte("\x93NUMPY\x01\x00"), uint16(len(header))), header...)
	if numbers != nil {
		file, _ = binary.Append(file, map[byte]binary.ByteOrder{'<': binary.LittleEndian, '|': binary.LittleEndian, '>': binary.BigEndian}[kind[0]], numbers)
	}
	return string(file)
}

func TestNPY(t *testing.T) {
	var written bytes.Buffer
	if err := npy.Write(&written, mat.NewDense(2, 3, []float64{1, -2, 3, 4, 5, 6})); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"npyio's":    written.String(),
		"gzipped":    gzipped(written.String()),
		"float32":    npyFile("<f4", false, "2, 3", []float32{1, -2, 3, 4, 5, 6}),
		"float16":    npyFile("<f2", false, "2, 3", []uint16{0x3C00, 0xC000, 0x4200, 0x4400, 0x4500, 0x4600}),
		"big-endian": npyFile(">i2", false, "2, 3", []int16{1, -2, 3, 4, 5, 6}),
		"bytes":      npyFile("|i1", false, "2, 1, 3", []int8{1, -2, 3, 4, 5, 6}),
		"by columns": npyFile("<i8", true, "2, 3", []int64{1, 4, -2, 5, 3, 6}),
	} {
		table := mustRead(t, content, Options{Task: Regression})
		same(t, name, []any{table.X, table.Y}, "[[1 -2 4 5] [3 6]]")
	}
	disguised := mustRead(t, npyFile("<f8", false, "2, 2", []float64{wordCell(5), 1, 2, 3}), Options{})
	same(t, "any NaN is missing", disguised.Summary.RowsWithMissing, 1)
	for content, want := range map[string]string{
		npyFile("<f8", false, "1, 2", []float64{1, math.Inf(1)}): "row 1, column 2 is infinite",
		npyFile("|O", false, "1, 2", nil):                        "astype(float)",
		written.String()[:written.Len()-1]:                       "cut short",
	} {
		_, err := Read(fromBytes(content), Options{})
		wantError(t, err, want)
	}
}

const idxLabels = "\x00\x00\x08\x01\x00\x00\x00\x02\x07\x03"

func TestIDX(t *testing.T) {
	for _, content := range []string{idxLabels, gzipped(idxLabels)} {
		same(t, "labels", mustRead(t, content, Options{Task: Regression}).Y, []float64{7, 3})
	}
	_, err := Read(fromBytes(idxLabels[:len(idxLabels)-1]), Options{})
	wantError(t, err, "promises 10 bytes, and it holds 9")
}

func TestTargetsInAFileOfTheirOwn(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"a-images-idx3-ubyte": "\x00\x00\x08\x03\x00\x00\x00\x02\x00\x00\x00\x01\x00\x00\x00\x02\x01\x02\x03\xff",
		"a-labels-idx1-ubyte": idxLabels, "y.txt": "mass\n1.5\n2.5\n", "short.txt": "1\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	images := File(filepath.Join(dir, "a-images-idx3-ubyte"))
	for targets, want := range map[string]string{"": "[[1 2 3 255] [1 0] [3 7]]", filepath.Join(dir, "y.txt"): "[[1 2 3 255] [1.5 2.5] []]"} {
		table, err := Read(images, Options{Format: Format{TargetFile: targets}})
		if err != nil {
			t.Fatal(err)
		}
		same(t, targets, []any{table.X, table.Y, table.Target.Categories}, want)
	}
	_, err := Read(images, Options{Format: Format{TargetFile: filepath.Join(dir, "short.txt")}})
	wantError(t, err, "2 rows", "1 row of")
}
