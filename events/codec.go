package events

import (
	"fmt"

	"github.com/goccy/go-json"
)

// kinds holds every kind of event that a log can contain.
var kinds = byKind(
	kindOf[Started](),
	kindOf[Upgraded](),
	kindOf[DataStored](),
	kindOf[Resumed](),
	kindOf[Ended](),
	kindOf[Asked](),
	kindOf[Answered](),
	kindOf[Withdrawn](),
	kindOf[Reinstated](),
	kindOf[Dropped](),
	kindOf[Learned](),
	kindOf[Implied](),
	kindOf[Undecided](),
	kindOf[Searched](),
	kindOf[CutOff](),
	kindOf[Exhausted](),
	kindOf[Forbidden](),
	kindOf[Superseded](),
	kindOf[Bounded](),
	kindOf[Widened](),
	kindOf[Sampled](),
	kindOf[Inferred](),
	kindOf[ScoringRequested](),
	kindOf[Scored](),
	kindOf[Structured](),
	kindOf[Ruled](),
	kindOf[CrossValidated](),
	kindOf[Weighed](),
)

type kind struct {
	name   string
	decode func(data []byte) (Event, error)
}

func kindOf[E Event]() kind {
	var zero E
	return kind{name: zero.Kind(), decode: func(data []byte) (Event, error) {
		var e E
		err := json.Unmarshal(data, &e)
		return e, err
	}}
}

func byKind(all ...kind) map[string]kind {
	index := make(map[string]kind, len(all))
	for _, k := range all {
		index[k.name] = k
	}
	return index
}

// Marshal returns an event's JSON, without its kind. It refuses an event that Unmarshal could not read back.
func Marshal(e Event) ([]byte, error) {
	if _, known := kinds[e.Kind()]; !known {
		return nil, fmt.Errorf("the kind %q is not registered", e.Kind())
	}
	// People read the log, and should see a < b as it was written.
	return json.MarshalWithOption(e, json.DisableHTMLEscape())
}

// Unmarshal reads the JSON of an event of the named kind.
func Unmarshal(kindName string, data []byte) (Event, error) {
	k, known := kinds[kindName]
	if !known {
		return nil, fmt.Errorf("this release does not know the kind %q", kindName)
	}
	e, err := k.decode(data)
	if err != nil {
		return nil, fmt.Errorf("not a valid %s: %w", kindName, err)
	}
	return e, nil
}
