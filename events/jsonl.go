package events

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// chunkSize is how much of a log is verified at once.
const chunkSize = 256 << 10

// Write exports records as JSON Lines. After an error, w has all the records before it.
func Write(w io.Writer, records iter.Seq2[Record, error]) error {
	out := bufio.NewWriterSize(w, 64<<10)
	for r, err := range records {
		if err != nil {
			return errors.Join(err, out.Flush())
		}
		_, _ = out.Write(r.Line) // The writer keeps its first error.
		if err := out.WriteByte('\n'); err != nil {
			return err
		}
	}
	return out.Flush()
}

// Read verifies an exported log, and yields its records in order. An error, as from Chain.Verify, ends them.
// A byte-order mark, Windows line ends and blank lines are harmless.
func Read(r io.Reader) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		in := bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
		var chain Chain
		var ready []Record
		for {
			text, readErr := readChunk(in)

			// Each chunk is verified while the caller works on the one before.
			var next []Record
			verified := make(chan error, 1)
			go func() {
				var err error
				next, err = chain.Verify(text)
				verified <- err
			}()
			if !yieldAll(ready, yield) {
				return
			}
			err := <-verified
			ready = next
			if err == nil && readErr == nil {
				continue
			}
			if err = lastError(chain, err, readErr); yieldAll(ready, yield) && err != nil {
				yield(Record{}, err)
			}
			return
		}
	}
}

func yieldAll(records []Record, yield func(Record, error) bool) bool {
	for _, r := range records {
		if !yield(r, nil) {
			return false
		}
	}
	return true
}

func lastError(end Chain, verifyErr, readErr error) error {
	switch {
	case verifyErr != nil:
		return verifyErr
	case errors.Is(readErr, io.EOF):
		return nil
	case errors.Is(readErr, bufio.ErrTooLong):
		return &BrokenError{Seq: end.Seq + 1, Problem: fmt.Sprintf("is longer than the limit of %d MiB", MaxLine>>20)}
	}
	return readErr
}

// readChunk returns whole lines, about chunkSize bytes of them. Only at io.EOF may the last lack its line end.
func readChunk(in *bufio.Reader) ([]byte, error) {
	text := bytes.NewBuffer(make([]byte, 0, chunkSize+in.Size()))
	whole := 0
	for whole < chunkSize {
		piece, err := in.ReadSlice('\n')
		text.Write(piece)
		switch {
		case err == nil:
			whole = text.Len()
		case errors.Is(err, io.EOF):
			return text.Bytes(), err
		case !errors.Is(err, bufio.ErrBufferFull):
			return text.Bytes()[:whole], err
		case text.Len()-whole > MaxLine:
			return text.Bytes()[:whole], bufio.ErrTooLong
		}
	}
	return text.Bytes(), nil
}
