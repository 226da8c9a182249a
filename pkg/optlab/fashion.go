package optlab

import (
	"cmp"
	"fmt"
	"os"

	"github.com/optlab-go/optlab/internal/fashion"
)

// FashionMNIST is 60,000 pictures of clothes in 10 classes, with 10,000 more
// held out. Their 28×28 pixels are divided by 255 to lie in [0, 1].
//
// The files come from the given folder, from that in OPTLAB_FASHION_MNIST, or
// from Debian's dataset-fashion-mnist. Failing those they are downloaded, once,
// if the program has: import _ "github.com/optlab-go/optlab/pkg/optlab/download"
func FashionMNIST(folder ...string) Data {
	dir := cmp.Or(cmp.Or(folder...), os.Getenv(fashion.FolderEnv))
	d := newData("Fashion-MNIST", func(int) (*Examples, error) { return readFashion(fashion.Official(), dir) })
	if d.rereads, d.code = true, "FashionMNIST()"; dir != "" {
		d.code = fmt.Sprintf("FashionMNIST(%q)", dir)
	}
	return remembered(d.name+dir, d).changed(need(len(folder) <= 1, "FashionMNIST", "the number of folders", len(folder), "at most 1"))
}

func readFashion(set fashion.Set, folder string) (*Examples, error) {
	x, y, err := set.Load(folder)
	if err != nil {
		return nil, errorf("Fashion-MNIST: %w", err)
	}
	const divisor = 255
	for i := range x {
		x[i] /= divisor
	}
	all := &Examples{
		Rows: len(y), Inputs: set.Pixels, Targets: 1, X: x, Y: y, origin: origin{divisor: divisor},
		Classes: []string{"T-shirt/top", "Trouser", "Pullover", "Dress", "Coat", "Sandal", "Shirt", "Sneaker", "Bag", "Ankle boot"},
	}
	all.origin.Schema = numberedSchema(set.Pixels)
	s := splitter{Examples: all}
	err = s.cut(set.Train)
	return s.Examples, err
}
