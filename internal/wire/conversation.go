package wire

// A Conversation is a worker's half of the protocol. The worker sends Request whenever it has
// changed by Finish or Leave, and at every Heartbeat.
type Conversation struct {
	Request Request
}

// NewConversation starts with a worker that is ready for a task.
func NewConversation(source string, kind Kind) *Conversation {
	return &Conversation{Request{Version: Version, Source: source, Kind: kind}}
}

// A Cue is what a reply asks of a worker.
type Cue struct {
	// Recorded is the result that the reply confirms to be in the log.
	Recorded *Result
	// Recall takes back the task in hand, and Start begins the reply's task.
	Recall, Start bool
}

// Hear takes in a reply.
func (c *Conversation) Hear(reply Reply) Cue {
	var cue Cue
	r := &c.Request
	if reply.Turn != r.Turn {
		return cue
	}
	if reply.Recorded {
		cue.Recorded = r.Result
	}
	r.Result = nil

	// Only people are interrupted: a program's late answer is worth having.
	busy := r.Holding != Ticket{}
	if r.Leaving || reply.Ticket == r.Holding || busy && r.Kind != Person {
		return cue
	}
	r.Holding = reply.Ticket
	cue.Recall, cue.Start = busy, reply.Ticket != Ticket{}
	return cue
}

// Finish reports the task in hand, and begins the next turn.
func (c *Conversation) Finish(result Result) {
	r := &c.Request
	result.Ticket = r.Holding
	r.Turn, r.Result, r.Holding = r.Turn+1, &result, Ticket{}
}

// Leave gives back the task in hand, and takes no more.
func (c *Conversation) Leave() {
	c.Request.Holding, c.Request.Leaving = Ticket{}, true
}
