package table

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// isLIBSVM reports whether most lines are a label and then index:value pairs.
func isLIBSVM(head []byte) bool {
	pairs, others := 0, 0
	for line := range strings.Lines(string(head)) {
		label, rest := splitLabel(line)
		if rest == "" {
			continue
		}
		first, _ := splitLabel(rest)
		index, value, _ := strings.Cut(first, ":")
		_, err := strconv.Atoi(index)
		if (err == nil || index == "qid") && isNumber(value) && !strings.ContainsAny(label, ";/") && strings.Count(rest, ":") == len(strings.Fields(rest)) && !IsDate(label) {
			pairs++
		} else if others++; others > headLines/20 && pairs == 0 {
			break
		}
	}
	return pairs > others
}

// splitLabel returns a line's first field and the rest, without any comment.
func splitLabel(line string) (label, rest string) {
	line, _, _ = strings.Cut(line, "#")
	line = strings.TrimSpace(line)
	if end := strings.IndexAny(line, " \t"); end >= 0 {
		return line[:end], strings.TrimSpace(line[end:])
	}
	return line, ""
}

// eachExample yields each line's label and its pairs.
func eachExample(open opener, skip int, label func(text string, line int), pair func(index int, value string) error) error {
	l, err := openLines(open)
	if err != nil {
		return err
	}
	for l.next() {
		first, rest := splitLabel(l.Text())
		if first == "" || l.number <= skip {
			continue
		}
		if strings.ContainsAny(first, ":,") {
			return fmt.Errorf("line %d starts with %.40q, want one label before LIBSVM's index:value pairs", l.number, first)
		}
		label(first, l.number)
		for field := range strings.FieldsSeq(rest) {
			name, value, found := strings.Cut(field, ":")
			if name == "qid" {
				continue
			}
			index, err := strconv.Atoi(name)
			switch {
			case !found || err != nil:
				err = fmt.Errorf("%.40q is not one of LIBSVM's index:value pairs", field)
			case index < 1:
				err = fmt.Errorf("the index is %d, and LIBSVM counts from 1: in scikit-learn, save with zero_based=False", index)
			case index >= MaxColumns:
				err = fmt.Errorf("the index %d is past the limit of %d columns", index, MaxColumns)
			default:
				err = pair(index, value)
			}
			if err != nil {
				return fmt.Errorf("line %d: %w", l.number, err)
			}
		}
	}
	return l.err()
}

func newSparseGrid(rows, features int) (*grid, error) {
	g, err := newGrid(rows, 1+features)
	if err != nil {
		return nil, err
	}
	g.sparse, g.columns[0].name = true, "label"
	for _, c := range g.columns[1:] {
		c.name = fmt.Sprint("feature ", c.position)
	}
	return g, nil
}

func readLIBSVM(open opener, f Format) (*grid, error) {
	rows, features := 0, 0
	err := eachExample(open, f.Skip, func(string, int) { rows++ }, func(index int, _ string) error {
		features = max(features, index)
		return nil
	})
	if err != nil {
		return nil, err
	}
	g, err := newSparseGrid(rows, features)
	if err != nil {
		return nil, err
	}
	g.note("The format is LIBSVM: the label comes first, and a feature that is absent is 0.")
	var row []float64
	reader, lastSet := newCellReader(style{mark: '.'}, f.Missing), make([]int, 1+features)
	return g, eachExample(open, f.Skip, func(text string, line int) {
		row = g.addRow()
		row[0] = reader.read(g.columns[0], text, line)
	}, func(index int, text string) error {
		if index > features || lastSet[index] == g.rows {
			return fmt.Errorf("the index %d comes twice", index)
		}
		v, ok := reader.plain(text)
		if text != "" && isMissing(text) || reader.saysMissing(text) {
			v = math.NaN()
		} else if !ok {
			return fmt.Errorf("%.40q is not a finite number", text)
		}
		row[index], lastSet[index] = v, g.rows
		return nil
	})
}
