package kernel

// NewTable returns n zeros, to be filled with a data set. Reading rows in a
// random order is slowed by address translation as much as by the cache, so a
// large table asks for huge pages, as NumPy's arrays do.
func NewTable(n int) []float64 {
	table := make([]float64, n)
	if n >= 1<<19 {
		adviseHugePages(table)
	}
	return table
}
