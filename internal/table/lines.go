package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// decoded turns bytes in the named encoding into UTF-8.
func decoded(open opener, name string) (opener, error) {
	from := encoding.Nop
	if name != "" {
		if from, _ = ianaindex.IANA.Encoding(name); from == nil {
			return nil, fmt.Errorf("the encoding %q is not known: use an IANA name such as windows-1252, latin1, utf-16le, shift_jis or gbk", name)
		}
	}
	return func() (io.Reader, error) {
		r, err := open()
		return transform.NewReader(r, unicode.BOMOverride(from.NewDecoder())), err
	}, nil
}

// lines reads text line by line, whichever way the lines end.
type lines struct {
	*bufio.Scanner
	number int
}

func openLines(open opener) (*lines, error) {
	r, err := open()
	if err != nil {
		return nil, err
	}
	l := &lines{Scanner: bufio.NewScanner(r)}
	l.Buffer(make([]byte, 64<<10), maxLine)
	l.Split(splitLines)
	return l, nil
}

func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	// Looking no further than the window keeps a file with one kind of line end from being searched to its end for the other.
	for from := 0; from < len(data); from += 512 {
		window := data[from:min(from+512, len(data))]
		end := bytes.IndexByte(window, '\n')
		if end >= 0 {
			window = window[:end]
		}
		if cr := bytes.IndexByte(window, '\r'); cr >= 0 {
			end = cr
		}
		if end < 0 {
			continue
		}
		end += from
		if data[end] == '\r' && end+1 == len(data) && !atEOF {
			return 0, nil, nil // a line feed may follow
		}
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			return end + 2, data[:end], nil
		}
		return end + 1, data[:end], nil
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}

func (l *lines) next() bool {
	l.number++
	return l.Scan()
}

func (l *lines) err() error {
	switch err := l.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("line %d is longer than the limit of %d MB: is this a table with a row on each line?", l.number, maxLine>>20)
	case err != nil:
		return damaged(err)
	}
	return nil
}

// A census is a first, quick pass over text. It bounds the number of rows, so
// that the numbers can be read straight into their place.
type census struct {
	filled int    // lines that hold more than separators
	head   []byte // the first lines, from which the layout is guessed
}

// The head has this many filled lines, unless they are very long.
const headLines, headBytes, fewestHeadLines = 200, 256 << 10, 8

func takeCensus(open opener, f Format) (c census, err error) {
	l, err := openLines(open)
	if err != nil {
		return c, err
	}
	size := int64(0)
	for l.next() {
		line := l.Bytes()
		if size += int64(len(line)) + 1; size > maxBytes || l.number > MaxNumbers {
			return c, errTooLarge
		}
		if !utf8.Valid(line) || f.Encoding != "" && bytes.Contains(line, []byte("\uFFFD")) || l.number == 1 && bytes.IndexByte(line, 0) >= 0 {
			return c, fmt.Errorf("line %d cannot be decoded: if this is text, name its encoding, as in %s; otherwise save it as CSV, xlsx or .npy",
				l.number, FormatOption("Encoding", "windows-1252"))
		}
		if l.number <= f.Skip {
			line = nil
		}
		if c.filled < fewestHeadLines || c.filled < headLines && len(c.head) < headBytes {
			if c.head = append(append(c.head, line...), '\n'); len(c.head) > (fewestHeadLines+1)*maxLine {
				return c, errNoRows
			}
		}
		if len(bytes.TrimLeft(line, " \t,;")) > 0 {
			c.filled++
		}
	}
	if err := l.err(); err != nil || c.filled > 0 {
		return c, err
	}
	return c, errors.New("it is empty")
}
