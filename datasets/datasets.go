// Package datasets holds small real data sets as CSV text, each with a header
// and its target in the last column. README.md has their credits and licences.
//
// To train on one, use optlab.Digits and its kin.
package datasets

import _ "embed"

var (
	// Digits is 1797 images of 8×8 pixels valued 0 to 16 (Alpaydin and Kaynak 1998).
	//go:embed digits.csv
	Digits string

	// Iris is 150 flowers of 3 species (Fisher 1936).
	//go:embed iris.csv
	Iris string

	// Wine is 178 wines of 3 cultivars (Aeberhard and Forina 1992).
	//go:embed wine.csv
	Wine string

	// BreastCancer is 569 tumours of 2 kinds (Wolberg, Mangasarian and Street).
	//go:embed breast_cancer.csv
	BreastCancer string

	// Penguins is 344 birds and their body mass, with categories and missing
	// values (Gorman and Palmer Station LTER).
	//go:embed penguins.csv
	Penguins string
)
