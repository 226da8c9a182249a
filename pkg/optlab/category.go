package optlab

import (
	"fmt"
	"math"
	"slices"

	"github.com/optlab-go/optlab/internal/table"
)

func hasCategories(features []table.Feature) bool {
	return slices.ContainsFunc(features, func(f table.Feature) bool { return f.Categories != nil })
}

// inputsOf is how many inputs a feature becomes.
func inputsOf(f table.Feature) int { return max(1, len(f.Categories)) }

// seenFeatures returns the features with only the categories that these raw rows have.
func seenFeatures(e *Examples) []table.Feature {
	features := slices.Clone(e.origin.Features)
	for j, f := range features {
		if f.Categories == nil {
			continue
		}
		seen := make([]bool, len(f.Categories))
		for i := range e.Rows {
			if code := e.Row(i)[j]; !math.IsNaN(code) {
				seen[int(code)] = true
			}
		}
		features[j].Categories = []string{}
		for code, label := range f.Categories {
			if seen[code] {
				features[j].Categories = append(features[j].Categories, label)
			}
		}
	}
	return features
}

// placesAmong returns the index of each label among the known ones, or -1.
func placesAmong(known, labels []string) []int {
	index := map[string]int{}
	for i, label := range known {
		index[table.LabelKey(label)] = i + 1
	}
	places := make([]int, len(labels))
	for i, label := range labels {
		places[i] = index[table.LabelKey(label)] - 1
	}
	return places
}

// oneHotColumns rewrites rows that have the features from as inputs for the
// features to. A category that is missing, or that to lacks, is NaN in all of
// its inputs, and so is filled like a number. The notes name the latter.
func oneHotColumns(x []float64, from, to []table.Feature) (y []float64, notes []string, err error) {
	rows, width, places := len(x)/len(from), 0, make([][]int, len(from))
	for j, f := range to {
		width, places[j] = width+inputsOf(f), placesAmong(f.Categories, from[j].Categories)
	}
	if rows > maxNumbers/width {
		return nil, nil, fmt.Errorf("one-hot categories make %d inputs for each of %d rows, past the limit of 2 GiB: Ignore the columns with the most", width, rows)
	}
	y, at, unseen := make([]float64, rows*width), 0, make([][]string, len(from))
	for row := range slices.Chunk(x, len(from)) {
		for j, v := range row {
			inputs := Vector(y[at:][:inputsOf(to[j])])
			switch at += len(inputs); {
			case math.IsNaN(v) || to[j].Categories == nil:
				inputs.fill(v)
			case places[j][int(v)] >= 0:
				inputs[places[j][int(v)]] = 1
			default:
				if inputs.fill(math.NaN()); places[j][int(v)] == -1 {
					unseen[j], places[j][int(v)] = append(unseen[j], from[j].Categories[int(v)]), -2
				}
			}
		}
	}
	for j, labels := range unseen {
		if labels != nil {
			notes = append(notes, fmt.Sprintf("In %q, the training rows never had %s: filled like a missing value.", to[j].Name, table.List(labels)))
		}
	}
	return y, notes, nil
}
