package table

import "errors"

// A walk yields records until yield returns an error, which it then returns. A record's cells last until the next.
type walk func(yield func(record) error) error

// A batch is copies of some records, whose cells share one slice.
type batch struct {
	records []record
	cells   []string
}

// ahead is the same walk, done by another goroutine. Splitting lines and
// reading their cells take about as long as each other, so two cores nearly halve the time.
func (w walk) ahead(yield func(record) error) (err error) {
	const batches, batchCells = 4, 4096
	full, empty, stop := make(chan batch, batches), make(chan batch, batches), make(chan struct{})
	for range batches - 1 {
		empty <- batch{}
	}
	var walkErr error
	go func() {
		defer close(full)
		var b batch
		walkErr = w(func(r record) error {
			b.cells = append(b.cells, r.cells...)
			b.records = append(b.records, record{r.line, b.cells[len(b.cells)-len(r.cells):]})
			if len(b.cells) < batchCells {
				return nil
			}
			full <- b
			select {
			case b = <-empty:
				return nil
			case <-stop:
				b = batch{}
				return errors.New("stopped")
			}
		})
		full <- b
	}()
	for b := range full {
		if err != nil {
			continue // until the goroutine has ended
		}
		for i := 0; i < len(b.records) && err == nil; i++ {
			err = yield(b.records[i])
		}
		if err != nil {
			close(stop)
		} else {
			empty <- batch{b.records[:0], b.cells[:0]}
		}
	}
	if err != nil {
		return err
	}
	return walkErr
}
