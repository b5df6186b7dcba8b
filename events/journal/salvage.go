package journal

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/goccy/go-json"

	"elicit/events"
)

// A Salvage rebuilds logs from the bytes of a damaged store, without the server's help:
// the server gives up on a whole file at its first bad byte. It trusts only the hash chains.
// The zero value is empty.
type Salvage struct {
	logs  map[string]*salvagedLog
	parts map[string]*assembly
}

type salvagedLog struct {
	chain   events.Chain
	records []events.Record
}

// Salvaged says how much of a session was saved.
type Salvaged struct {
	Session string `json:"session"`
	Kept    uint64 `json:"kept"`
	// Lost counts the later events that are known to have been recorded.
	Lost uint64 `json:"lost"`
}

// Scan takes the next of the stream's files, in the order written. It keeps pointing into the bytes.
func (s *Salvage) Scan(file []byte) {
	if s.logs == nil {
		s.logs, s.parts = map[string]*salvagedLog{}, map[string]*assembly{}
	}
	for stored := range bytes.SplitSeq(file, []byte(frameHeader+": ")) {
		var f frame
		header, _, _ := bytes.Cut(stored, []byte("\r\n"))
		if json.Unmarshal(header, &f) == nil {
			stored = s.unwrap(f, stored)
		}
		for line := range bytes.Lines(stored) {
			if start := bytes.Index(line, []byte(events.LineStart)); start >= 0 {
				s.attach(f.Summary.Session, line[start:])
			}
		}
	}
}

// unwrap returns the text in which to look for a message's lines. A frame may be damaged too,
// so it is believed only where there is no other way.
func (s *Salvage) unwrap(f frame, stored []byte) []byte {
	session := f.Summary.Session
	if f.Deleted {
		delete(s.logs, session)
	}
	if f.Part == 0 && !f.More {
		return stored
	}
	if s.parts[session] == nil {
		s.parts[session] = &assembly{}
	}
	_, payload, _ := bytes.Cut(stored, []byte("\r\n\r\n"))
	payload = payload[:max(0, min(f.Size, len(payload)))]
	return slices.Concat(s.parts[session].add(message{frame: f, payload: payload})...)
}

// attach adds a line to the log that it continues, which is most likely the given session's.
func (s *Salvage) attach(session string, line []byte) {
	if log := s.logs[session]; log != nil && log.extend(line) {
		return
	}
	if log := new(salvagedLog); log.extend(line) {
		if started, ok := log.records[0].Event.(events.Started); ok && CheckName(started.Session) == nil {
			s.logs[started.Session] = log
		}
		return
	}
	for _, log := range s.logs {
		if log.extend(line) {
			return
		}
	}
}

func (l *salvagedLog) extend(line []byte) bool {
	records, _ := l.chain.Verify(line)
	l.records = append(l.records, records...)
	return len(records) > 0
}

// Restore imports the salvaged logs into an empty journal. The damaged journal's heads tell what was lost.
func (s *Salvage) Restore(ctx context.Context, into *Journal, damagedHeads string) ([]Salvaged, error) {
	noted, err := heads(damagedHeads).all()
	if err != nil {
		return nil, err
	}
	recorded := map[string]uint64{}
	for session := range s.logs {
		recorded[session] = 0
	}
	for _, h := range noted {
		recorded[h.Session] = h.Events
	}
	var report []Salvaged
	for _, session := range slices.Sorted(maps.Keys(recorded)) {
		var summary Summary
		if log := s.logs[session]; log != nil {
			if summary, err = into.Import(ctx, sequence(log.usable())); err != nil {
				return nil, err
			}
		}
		kept := summary.Events
		report = append(report, Salvaged{Session: session, Kept: kept, Lost: max(recorded[session], kept) - kept})
	}
	return report, nil
}

// usable leaves out an example whose answer is lost, since no oracle may be asked it.
func (l *salvagedLog) usable() []events.Record {
	last := len(l.records) - 1
	if asked, ok := l.records[last].Event.(events.Asked); ok && asked.Purpose == events.Example {
		return l.records[:last]
	}
	return l.records
}
