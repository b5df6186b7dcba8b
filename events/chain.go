package events

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"sync"
	"time"
)

// A Chain is the end of a log, where the next event is attached. The zero value is the empty log.
type Chain struct {
	Seq  uint64
	Head Hash
}

// BrokenError names the first event of a log that is altered, missing or out of order.
type BrokenError struct {
	Seq uint64
	// Problem completes the sentence "event 7 …".
	Problem string
}

func (e *BrokenError) Error() string { return fmt.Sprintf("event %d %s", e.Seq, e.Problem) }

// NewerFormatError reports a log that a later release wrote.
type NewerFormatError struct{ Format int }

func (e *NewerFormatError) Error() string {
	return fmt.Sprintf("the log has format %d, and this release reads format %d", e.Format, Format)
}

// Seal attaches an event to the chain.
func (c *Chain) Seal(at time.Time, e Event) (Record, error) {
	data, err := Marshal(e)
	if err != nil {
		return Record{}, fmt.Errorf("encode %s: %w", e.Kind(), err)
	}
	const frame = 128 + sealLen // Room for all of a line but its data.
	r := Record{Seq: c.Seq + 1, Time: at.UTC().Truncate(time.Microsecond), Event: e}
	body := appendBody(make([]byte, 0, len(data)+frame), r.Seq, r.Time, e.Kind(), data)
	r.Hash = link(c.Head, body)
	r.Line = appendSeal(body, r.Hash)
	if len(r.Line) > MaxLine {
		return Record{}, fmt.Errorf("the %s event takes %d bytes, and the limit is %d", e.Kind(), len(r.Line), MaxLine)
	}
	*c = Chain{Seq: r.Seq, Head: r.Hash}
	return r, nil
}

// linesPerShare is the least work that repays a goroutine.
const linesPerShare = 256

// Verify attaches whole lines of a log to the chain. It returns the records before the first
// that does not belong, and a *BrokenError or *NewerFormatError for that one. The records point into text.
func (c *Chain) Verify(text []byte) ([]Record, error) {
	records := make([]Record, 0, bytes.Count(text, []byte("\n"))+1)
	for line := range bytes.Lines(text) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			records = append(records, Record{Line: line})
		}
	}
	n, err := c.verifyShares(records)
	if n > 0 {
		*c = Chain{Seq: records[n-1].Seq, Head: records[n-1].Hash}
	}
	return records[:n], err
}

// verifyShares spreads the lines over the processors. A share starts from the hash that the line
// before it states: if that is false, an earlier share fails, and the earliest failure counts.
func (c *Chain) verifyShares(records []Record) (int, error) {
	shares := min(runtime.GOMAXPROCS(0), len(records)/linesPerShare)
	if shares < 2 {
		return c.verify(records)
	}
	ends, errs := make([]int, shares), make([]error, shares)
	var wg sync.WaitGroup
	for i := range shares {
		from, to := i*len(records)/shares, (i+1)*len(records)/shares
		start := *c
		if from > 0 {
			before, _ := split(records[from-1].Line)
			start.Seq += uint64(from)
			_ = start.Head.UnmarshalText(before.digits)
		}
		wg.Go(func() {
			n, err := start.verify(records[from:to])
			ends[i], errs[i] = from+n, err
		})
	}
	wg.Wait()
	for i, err := range errs {
		if err != nil {
			return ends[i], err
		}
	}
	return len(records), nil
}

// verify fills in records from their lines, and returns how many follow from c.
func (c *Chain) verify(records []Record) (int, error) {
	seq, head := c.Seq, c.Head
	for i := range records {
		seq++
		if seq == 1 {
			if err := checkFormat(records[i].Line); err != nil {
				return i, err
			}
		}
		if err := records[i].decode(seq, head); err != nil {
			return i, &BrokenError{Seq: seq, Problem: err.Error()}
		}
		if e, ok := records[i].Event.(Upgraded); ok && e.Format > Format {
			return i, &NewerFormatError{Format: e.Format}
		}
		head = records[i].Hash
	}
	return len(records), nil
}

func (r *Record) decode(seq uint64, previous Hash) error {
	f, ok := split(r.Line)
	r.Seq, r.Hash = seq, link(previous, f.body)
	switch {
	case !ok:
		return errors.New("is cut short, altered or reformatted: its line is not laid out as Elicit writes it")
	case f.seq != seq:
		return fmt.Errorf("is missing or out of order: event %d stands in its place", f.seq)
	case [hashDigits]byte(f.digits) != r.Hash.digits():
		return errors.New("was altered: its hash does not follow from its text and the hash before it")
	}
	var err error
	r.Event, err = Unmarshal(string(f.kind), f.data)
	if err = cmp.Or(err, r.Time.UnmarshalText(f.time)); err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	return nil
}

// checkFormat runs before any other check, since a later format may change all else about a line.
func checkFormat(first []byte) error {
	var line struct {
		Data struct {
			Format int `json:"format"`
		} `json:"data"`
	}
	if json.Unmarshal(first, &line) == nil && line.Data.Format > Format {
		return &NewerFormatError{Format: line.Data.Format}
	}
	return nil
}
